package repair

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/index"
	"aocitray/backend/platform/lists"
	"aocitray/backend/progress"
	"aocitray/backend/project/setup"
	"aocitray/backend/store"
)

const (
	usualMessage = "Update the AOCI index"
	// The message is stored with the project, in a file that is read all the time.
	mostMessageBytes = 8 << 10
)

// SavePlan previews SaveToGit.
type SavePlan struct {
	// Message is that of the project's last save.
	Message string `json:"message"`
	// Files are those that the commit would change.
	Files []string `json:"files"`
}

// Saved is what SaveToGit did.
type Saved struct {
	// Commit is empty when Git held the index already.
	Commit string `json:"commit"`
	// Said is what the person's hooks and signer printed.
	Said string `json:"said,omitempty"`
}

// PlanSave previews SaveToGit.
func (s *Service) PlanSave(ctx context.Context, p store.Project) (SavePlan, error) {
	repo := git.Repo{Root: p.Root}
	status := []string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored", "--"}
	lines, err := repo.List(ctx, append(status, filesToCommit(ctx, repo)...)...)
	plan := SavePlan{Message: cmp.Or(p.SaveMessage, usualMessage)}
	for _, line := range lines {
		plan.Files = append(plan.Files, line[len("XY "):])
	}
	plan.Files = lists.SortedSet(plan.Files)
	return plan, err
}

// SaveToGit commits aoci's files and the team's notes, and nothing else, whatever the person's hooks
// do. Other staged work stays staged, and nothing is pushed. An empty message stands for the last one.
//
// No lock is held while a hook or the signer runs. They may wait for a person, or run our commands.
func (s *Service) SaveToGit(ctx context.Context, p store.Project, message string) (Saved, error) {
	message = cmp.Or(strings.TrimSpace(message), p.SaveMessage, usualMessage)
	if len(message) > mostMessageBytes {
		return Saved{}, fault.New("git_message_too_long", "kilobytes", mostMessageBytes>>10)
	}
	repo, files := git.Repo{Root: p.Root}, index.At(p.Root)
	hear := func(line string) { progress.Step(ctx, "step.hook_says", "words", line) }

	var draft *git.Draft
	var stamp string
	err := s.whileSound(ctx, p, func(uncommitted bool) (err error) {
		if uncommitted {
			stamp = files.Stamp()
			draft, err = repo.NewDraft(ctx, filesToCommit(ctx, repo), hear)
		}
		return err
	})
	if err != nil || draft == nil {
		return Saved{}, err
	}
	defer draft.Close()

	progress.Step(ctx, "step.committing")
	refusal := draft.PreCommit(ctx)
	if ctx.Err() != nil {
		return Saved{}, cmp.Or(refusal, ctx.Err())
	}
	// A formatter may have rewritten files without staging them, and an agent may have written meanwhile.
	if files.Stamp() != stamp {
		err = s.whileSound(ctx, p, func(bool) error { return draft.Retake(ctx, filesToCommit(ctx, repo)) })
	} else {
		err = draft.Retake(ctx, sharedFilesToCommit(ctx, repo))
	}
	// This outweighs a refusal, after which the person would only save again.
	if fault.Code(err) == fault.IndexDamaged {
		damage := fault.New("git_hook_damaged")
		damage.Detail = draft.Said()
		return Saved{}, damage
	}
	if err := cmp.Or(refusal, err); err != nil {
		return Saved{}, err
	}
	// The person may have written in a shared file while the hook waited, and the hook may have staged that.
	draft.KeepOnly(filesToCommit(ctx, repo))
	commit, err := draft.Commit(ctx, message)
	if err != nil {
		return Saved{}, err
	}
	noticeErr := s.checks.NoticeCommit(context.WithoutCancel(ctx), p)
	return Saved{Commit: commit, Said: draft.Said()}, cmp.Or(noticeErr, s.rememberMessage(p, message))
}

// whileSound runs work once a check has found the index sound. The gate keeps an agent's write
// from falling between the index and its baseline.
func (s *Service) whileSound(ctx context.Context, p store.Project, work func(uncommitted bool) error) error {
	return s.checks.Hold(ctx, p.Root, func() error {
		now, err := s.checkAtRest(ctx, p)
		if err != nil {
			return err
		}
		return s.gate.Hold(ctx, p.Root, func() error { return work(now.Status.Uncommitted) })
	})
}

func (s *Service) rememberMessage(p store.Project, message string) error {
	if message == cmp.Or(p.SaveMessage, usualMessage) {
		return nil
	}
	return s.store.UpdateProject(p.Slug, func(p *store.Project) { p.SaveMessage = message })
}

// filesToCommit also names files that the index does not have: their absence is part of its version.
func filesToCommit(ctx context.Context, repo git.Repo) []string {
	return slices.Concat(aoci.IndexFiles(), []string{store.TeamNotesFolder}, sharedFilesToCommit(ctx, repo))
}

// sharedFilesToCommit takes the two files that aoci shares with the person only if they hold nothing
// new of theirs, on the disk or staged.
func sharedFilesToCommit(ctx context.Context, repo git.Repo) []string {
	files := index.At(repo.Root)
	stored := func(name string) []byte {
		content, _ := repo.Run(ctx, "cat-file", "blob", name)
		return content
	}
	var names []string
	if setup.HasOnlyOurAttributes(files) {
		names = append(names, setup.AttributesFile)
	}
	committed, staged := stored("HEAD:"+aoci.AgentsFile), stored(":"+aoci.AgentsFile)
	isOnlyAocis := setup.SameOwnText(committed, files.Bytes(aoci.AgentsFile)) && setup.SameOwnText(committed, staged)
	if isOnlyAocis && files.Has(aoci.AgentsFile) {
		names = append(names, aoci.AgentsFile)
	}
	ignored, _ := repo.Ignored(ctx, names)
	return lists.Without(names, ignored)
}
