package author

import (
	"cmp"
	"context"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/index"
	"aocitray/backend/platform/lists"
	"aocitray/backend/source"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// This file has the reasons for which a job must not start, or must not go on.

// refuseState says why the index of a project in this state should not be written now.
func refuseState(ctx context.Context, p store.Project, status state.Status) error {
	// Where only a newer aoci can finish the index, the job's part is to name the files.
	unbuilt := status.Next == state.ActionBuildIndex || status.Next == state.ActionRepairAoci
	wantsEntries := unbuilt || status.State == state.Drifted || status.State == state.Aligned
	switch {
	case p.Paused:
		return fault.New("job_paused", "project", p.Name)
	case status.Problem != nil:
		return status.Problem
	case status.State == state.NotOnBranch:
		return fault.New("index_on_other_branch", "branch", status.Summary.Args["branch"])
	case !wantsEntries:
		return fault.New("job_not_ready", "project", p.Name)
	}
	return refuseMerging(ctx, p)
}

// mayGoOn is asked after each of a job's checks, since an index can be thrown away at any time.
func (j *job) mayGoOn(ctx context.Context, status state.Status) error {
	if err := refuseState(ctx, j.project, status); err != nil {
		return err
	}
	if j.consent.unasked && status.State != state.Drifted {
		return fault.New("job_not_ready", "project", j.project.Name)
	}
	return nil
}

// mayWrite is asked just before each write, because the watch may not have looked yet.
func (j *job) mayWrite(ctx context.Context) error {
	if ctx.Err() != nil || j.isAskedToStop() {
		return fault.New(fault.JobStopped)
	}
	if err := j.refuseOtherBranch(ctx); err != nil {
		return err
	}
	// After a "discard all", even a refused write would leave a log of aoci's in the folder.
	if !index.At(j.project.Root).Has(aoci.RootFile) {
		return fault.New("index_absent")
	}
	return cmp.Or(refuseMerging(ctx, j.project), j.refuseNewlyPrivate(ctx))
}

// isAskedToStop is also true once the project has been paused.
func (j *job) isAskedToStop() bool {
	posted, _ := j.board().Read()
	projects, _ := j.Store.Projects.Read()
	now, _ := projects.BySlug(j.project.Slug)
	return posted.Jobs[j.project.Slug].Stopping || now.Paused
}

// refuseOtherBranch keeps one branch's entries out of another's index.
func (j *job) refuseOtherBranch(ctx context.Context) error {
	branch, err := git.Repo{Root: j.project.Root}.Branch(ctx)
	if err == nil && branch != j.branch {
		return fault.New("job_branch_changed")
	}
	return nil
}

func refuseMerging(ctx context.Context, p store.Project) error {
	merging, err := git.Repo{Root: p.Root}.Merging(ctx)
	if merging {
		return fault.New("job_merging", "project", p.Name)
	}
	return err
}

// refuseNewlyPrivate is asked just before each request and each write. The job has read its files
// already, so the rule for reading no longer protects one that is made private now.
func (j *job) refuseNewlyPrivate(ctx context.Context) error {
	private, err := source.Private(ctx, j.project.Root)
	if len(lists.Without(private, j.private)) > 0 {
		return fault.New("job_made_private")
	}
	return err
}
