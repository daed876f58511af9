package attach

import (
	"cmp"
	"context"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/index"
	"aocitray/backend/platform/lists"
	"aocitray/backend/project/setup"
	"aocitray/backend/scope"
	"aocitray/backend/store"
)

// Preview says what Attach would write, or why it would fail. It writes nothing outside our data folder.
func (s *Service) Preview(ctx context.Context, request Request) (Plan, error) {
	plan, err := s.plan(ctx, request)
	if err != nil {
		return plan, err
	}
	projects, err := s.store.Projects.Read()
	if err != nil {
		return plan, err
	}
	repo := git.Repo{Root: plan.Project.Root}
	var dshErr, nestedErr error
	plan.Rows, plan.Skills, dshErr = s.dsh.Preview(withProject(projects, plan.Project))
	plan.Nested, nestedErr = repo.Nested(ctx)
	if err := cmp.Or(dshErr, nestedErr); err != nil {
		return plan, err
	}
	plan.Nested = slices.DeleteFunc(plan.Nested, func(nested git.Nested) bool {
		_, attached := projects.ByRoot(nested.Root)
		return nested.Root != "" && attached
	})
	if !plan.NewIndex {
		return plan, nil
	}
	if err := plan.listWrites(ctx, repo); err != nil {
		return plan, err
	}
	program, err := s.gate.Program(ctx)
	if err != nil {
		plan.NoEstimate = fault.From(err)
		return plan, ctx.Err()
	}
	plan.Survey, err = s.survey(ctx, program, plan)
	return plan, setup.Explain(err)
}

func (p *Plan) listWrites(ctx context.Context, repo git.Repo) (err error) {
	p.KeepsAgents, err = setup.AgentsIsLink(ctx, repo.Root)
	if err != nil {
		return err
	}
	p.Creates, p.Appends = setup.Writes(index.At(repo.Root))
	if p.KeepsAgents {
		p.Appends = nil
		p.Creates = lists.Without(p.Creates, []string{aoci.AgentsFile})
	}
	p.CopiesAgents = slices.Contains(p.Appends, aoci.AgentsFile)

	// "Save to Git" commits aoci's own files even where they are ignored, but not these two.
	shared := lists.Without(slices.Concat(p.Creates, p.Appends), aoci.IndexFiles())
	p.Ignored, err = repo.Ignored(ctx, shared)
	return err
}

func (s *Service) survey(ctx context.Context, program aoci.Program, plan Plan) (scope.Survey, error) {
	planned := scope.Setup{Root: plan.Project.Root, Locale: plan.Locale, Choices: plan.choices(), KeepsAgents: plan.KeepsAgents}
	if slices.Contains(plan.Creates, setup.AttributesFile) {
		planned.Adds = map[string][]byte{setup.AttributesFile: []byte(setup.Attributes)}
	}
	return scope.NewSurveyor(s.store, program).Survey(ctx, planned)
}

// withProject returns the list with p in it, in its old place if it had one.
func withProject(projects store.Projects, p store.Project) []store.Project {
	list := slices.Clone(projects.Items)
	if i := slices.IndexFunc(list, func(other store.Project) bool { return other.Slug == p.Slug }); i >= 0 {
		list[i] = p
		return list
	}
	return append(list, p)
}
