package mcpserver

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/brief"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/engine"
	"aocitray/backend/git/gittest"
	"aocitray/backend/index"
	"aocitray/backend/platform/paths"
	"aocitray/backend/search"
	"aocitray/backend/store"
)

// realIndex clones the repository that AOCI_TRAY_BENCH_INDEX names. It must have an aligned index.
func realIndex(b *testing.B) string {
	original := os.Getenv("AOCI_TRAY_BENCH_INDEX")
	if original == "" {
		b.Skip("set AOCI_TRAY_BENCH_INDEX to a repository with an index of 400 entries or more")
	}
	root := filepath.Join(paths.Resolve(b.TempDir()), "real")
	gittest.Git(b, original, "clone", "--quiet", ".", root)
	require.GreaterOrEqual(b, index.At(root).CountEntries(), 400)
	return root
}

// BenchmarkReading has the real DSH get ready to work in both ways, and counts the bytes of AOCI in
// the request from which it could. The targets: with the brief, a quarter of the bytes and the first
// request; and for catching up after ten changed entries, a twentieth of an overview.
func BenchmarkReading(b *testing.B) {
	if !aocitest.Real() {
		b.Skip("set AOCI_BIN: the stand-in's schemas and overview are not aoci's size")
	}
	dshtest.Need(b)
	tray := build(b, aocitest.Program(b))
	root := tray.attach(realIndex(b))

	model := dshtest.NewModel(b, readWhole)
	dshtest.Headless(b, root, "begin")
	whole := model.Last()
	overview := 0
	for _, result := range whole.Of("tool") {
		if result.Tool == inDSH+"aoci_overview" {
			overview += len(result.Text)
		}
	}
	require.Greater(b, overview, len(gittest.Read(b, root, aoci.CodeFile)), "the whole index was read")

	tray.Must("set", "real", "reading=brief")
	model = dshtest.NewModel(b, dshtest.Steps())
	dshtest.Headless(b, root, "begin")
	briefed := model.Requests(dshtest.Chat)[0]
	since := firstMatch(b, hashInBrief, briefed.Text("system"))

	rewriteTen(b, tray, root)
	answer := tray.call(root, "aoci_changes", map[string]any{"since": since})
	var changes brief.CatchUp
	require.NoError(b, json.Unmarshal([]byte(answer), &changes))
	require.Len(b, changes.Entries, 10)

	// aoci's block in AGENTS.md goes with every request, whatever is chosen.
	agents := len(regexp.MustCompile(`(?s)<!-- aoci:begin.*aoci:end -->`).FindString(gittest.Read(b, root, aoci.AgentsFile)))
	wholeBytes, briefBytes := float64(aociBytes(b, whole)), float64(aociBytes(b, briefed))
	b.ReportMetric(wholeBytes, "whole-B")
	b.ReportMetric(float64(whole.Turn+1), "whole-requests")
	b.ReportMetric(briefBytes, "brief-B")
	b.ReportMetric(briefBytes/wholeBytes, "brief/whole")
	b.ReportMetric((briefBytes+float64(agents))/(wholeBytes+float64(agents)), "brief/whole-with-AGENTS.md")
	b.ReportMetric(float64(len(answer)), "changes-B")
	b.ReportMetric(float64(len(answer))/float64(overview), "changes/overview")
	assert.LessOrEqual(b, 4*briefBytes, wholeBytes)
	assert.LessOrEqual(b, 20*len(answer), overview)
}

// readWhole is a model that reads the rules and every chunk. It spares itself the skill and the
// attestation, which would only add to what the whole index costs.
func readWhole(r dshtest.Request) dshtest.Step {
	arguments := map[string]any{"project": "real"}
	last := r.LastResult()
	cursor := regexp.MustCompile(`"next_cursor": ?"([^"]+)"`).FindStringSubmatch(last.Text)
	switch {
	case last.Tool == "":
		return dshtest.Call(inDSH+"aoci_rules", arguments)
	case last.Tool == inDSH+"aoci_rules":
	case cursor != nil:
		arguments["cursor"] = cursor[1]
	default:
		return dshtest.Say("ready")
	}
	return dshtest.Call(inDSH+"aoci_overview", arguments)
}

// aociBytes counts the schemas, the bridge's section, and the tools' results.
func aociBytes(b *testing.B, r dshtest.Request) int {
	section := regexp.MustCompile(`(?s)This conversation is in the AOCI project[^\n]*(.*\nindex: \w+)?`).FindString(r.Text("system"))
	require.NotEmpty(b, section)
	return r.SchemaBytes(inDSH) + len(section) + len(r.Text("tool"))
}

// rewriteTen edits ten files from all over the index, and gives each its entry with one letter changed.
func rewriteTen(b *testing.B, tray *built, root string) {
	entries, err := index.At(root).Entries()
	require.NoError(b, err)
	entries = slices.DeleteFunc(entries, func(entry index.Entry) bool { return strings.HasPrefix(entry.Path, ".") })
	for i := range 10 {
		path := entries[(2*i+1)*len(entries)/20].Path
		gittest.Write(b, root, path, gittest.Read(b, root, path)+"\n")
	}
	firstLetter := regexp.MustCompile(`(\]: ?F:).`)
	aocitest.FillWith(b, tray.Aoci, root, func(c aocitest.Candidate) string { return firstLetter.ReplaceAllString(c.ExistingEntry, "${1}Q") })
}

// BenchmarkBriefFinds says how often one of a commit's files is in the brief, or in the first search
// for its subject. Each commit is tried on its parent, with the index that the parent had.
func BenchmarkBriefFinds(b *testing.B) {
	root := realIndex(b)
	var cases, inBrief, inSearch, inEither float64
	for commit := range strings.Lines(gittest.Git(b, root, "log", "--no-merges", "--min-parents=1", "-120", "--format=%H %s")) {
		id, subject, _ := strings.Cut(strings.TrimSpace(commit), " ")
		gittest.Git(b, root, "checkout", "--quiet", "--force", id+"^")
		wanted := indexedFilesOf(b, root, id)
		if len(wanted) == 0 || len(wanted) > 15 {
			continue
		}
		data := store.Open(b.TempDir())
		text, err := engine.New(data).Brief(b.Context(), store.Project{Slug: "real", Root: root}, "")
		require.NoError(b, err)
		query := regexp.MustCompile(`^\w+(\(.*?\))?!?: `).ReplaceAllString(subject, "")
		hits, err := search.Search(b.Context(), data, search.Question{Root: root, Query: query})
		require.NoError(b, err)

		briefed := slices.ContainsFunc(wanted, func(path string) bool {
			return strings.Contains(text, "\n"+path+"[") || strings.Contains(text, ") "+path+"[")
		})
		found := slices.ContainsFunc(hits.Results, func(hit search.Hit) bool { return slices.Contains(wanted, hit.Path) })
		cases++
		inBrief += oneIf(briefed)
		inSearch += oneIf(found)
		inEither += oneIf(briefed || found)
	}
	require.NotZero(b, cases)
	b.ReportMetric(cases, "commits")
	b.ReportMetric(inBrief/cases, "in-brief")
	b.ReportMetric(inSearch/cases, "in-search")
	b.ReportMetric(inEither/cases, "in-either")
}

// indexedFilesOf lists the files that a commit changes, of those that have an entry now.
func indexedFilesOf(b *testing.B, root, commit string) (files []string) {
	entries, err := index.At(root).Entries()
	require.NoError(b, err)
	changed := strings.Split(gittest.Git(b, root, "diff-tree", "-r", "-z", "--no-commit-id", "--name-only", commit), "\x00")
	for _, entry := range entries {
		if slices.Contains(changed, entry.Path) {
			files = append(files, entry.Path)
		}
	}
	return files
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
