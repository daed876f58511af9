package author

import (
	"slices"
	"strconv"
	"strings"

	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// aoci hands out the full lists itself; the prompt only sets the scene.
const pathsInPrompt = 30

// Prompt is the text to paste into DSH for whatever the project needs from a model: a first
// build, an update, table entries, entries that are too long, or a move off the Legacy layout.
func Prompt(lang i18n.Lang, p store.Project, status state.Status) string {
	return framed(lang, p, task(lang, status))
}

func rewritePrompt(lang i18n.Lang, p store.Project, options Options) string {
	steps := []string{lang.T("prompt.rewrite", "paths", quote(options.Rewrite))}
	if options.Hint != "" {
		steps = append(steps, options.Hint)
	}
	return framed(lang, p, steps)
}

// framed puts the project and its tools before the steps, and the limits after them.
func framed(lang i18n.Lang, p store.Project, steps []string) string {
	tools := lang.T("prompt.tools_shared", "slug", p.Slug)
	if p.Entry == store.EntryDirect {
		tools = lang.T("prompt.tools_direct", "slug", p.Slug)
	}
	paragraphs := []string{lang.T("prompt.project", "root", strconv.Quote(p.Root)) + " " + tools}
	return strings.Join(append(append(paragraphs, steps...), lang.T("prompt.limits")), "\n\n")
}

func task(lang i18n.Lang, status state.Status) []string {
	switch {
	case status.Problem != nil && status.Problem.Code == fault.IndexLegacy:
		return []string{lang.T("prompt.legacy")}
	case status.Summary.Key == "summary.entries_too_long":
		return []string{lang.T("prompt.entries_too_long"), lang.T("prompt.loop")}
	case status.Summary.Key == "summary.over_budget":
		return []string{lang.T("prompt.over_budget")}
	case status.State == state.NeedsIndex:
		return []string{lang.T("prompt.build", "entries", status.Entries, "files", status.Files), lang.T("prompt.loop")}
	}
	steps := []string{lang.T("prompt.verify")}
	if status.Drift.Total() > 0 {
		steps = []string{lang.T("prompt.update"), changes(lang, status.Drift)}
	}
	if len(status.DatabaseReview) > 0 || slices.ContainsFunc(slices.Concat(status.Drift.Added, status.Drift.Changed), state.IsTable) {
		steps = append(steps, lang.T("prompt.tables"))
	}
	return append(steps, lang.T("prompt.loop"))
}

// changes quotes every path, so that no file name can pass for an instruction.
func changes(lang i18n.Lang, drift state.Drift) string {
	drift = drift.Cut(pathsInPrompt)
	var lines []string
	list := func(heading string, paths []string, total int) {
		if total == 0 {
			return
		}
		lines = append(lines, heading)
		for _, path := range paths {
			lines = append(lines, "- "+strconv.Quote(path))
		}
		if total > len(paths) {
			lines = append(lines, lang.T("prompt.more", "count", total-len(paths)))
		}
	}
	list(lang.T("prompt.added"), drift.Added, drift.AddedTotal)
	list(lang.T("prompt.changed"), drift.Changed, drift.ChangedTotal)
	list(lang.T("prompt.removed"), drift.Removed, drift.RemovedTotal)
	return strings.Join(lines, "\n")
}
