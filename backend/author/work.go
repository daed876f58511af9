package author

import (
	"context"
	"log/slog"
	"maps"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/index/memory"
	"aocitray/backend/platform/lists"
	"aocitray/backend/platform/parallel"
	"aocitray/backend/source"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// work is what stands between an index and "aligned", as one check found it.
type work struct {
	root    string
	program aoci.Program
	rules   aoci.AuthoringRules
	memory  *memory.Memory
	project codebase
	moves   moves
	// entries and baseline are the index's, by path.
	entries  map[string]string
	baseline map[string]index.Baselined

	// files and tables want an entry. Some may have a draft already.
	files, tables []*subject
	// gone names the deleted files and dropped tables that still have an entry.
	gone []string
	// unwritable can get no entry, whatever is spent.
	unwritable []store.Obstacle
}

func (w *work) subjects() []*subject { return slices.Concat(w.files, w.tables) }

// gather reads what a check has asked for, or what the options choose. It changes nothing in the repository.
func (r *Runner) gather(ctx context.Context, p store.Project, report aoci.Governance, options Options) (*work, error) {
	files := index.At(p.Root)
	config, err := files.Config()
	if err != nil {
		return nil, err
	}
	w, err := r.newWork(ctx, p.Root, config.Locale)
	if err != nil {
		return nil, err
	}
	w.rules.Limits = report.Budget.FieldLimits // A repository may have set its own.
	w.entries, err = entriesByPath(p.Root)
	if err != nil {
		return nil, err
	}
	w.baseline, err = files.Baseline()
	if err != nil {
		return nil, err
	}
	switch {
	case options.undoes != "":
		return w, r.gatherUndo(ctx, p, w, options.undoes)
	case options.isRewrite():
		return w, w.addChosen(ctx, options, report.CodeDrift.Orphan)
	}

	w.gone = slices.Concat(report.CodeDrift.Orphan, report.Targets("database_cognition_orphan"))
	wantedFiles := lists.SortedSet(report.CodeDrift.Missing, report.CodeDrift.Stale, report.CodeDrift.Unbaselined)
	wantedTables := lists.SortedSet(r.Databases.WaitingTables(p),
		report.Targets("database_cognition_missing", "database_cognition_stale", "database_cognition_unbaselined"))
	if len(wantedFiles)+len(wantedTables) == 0 {
		return w, nil
	}
	if err := w.addFiles(ctx, wantedFiles); err != nil {
		return nil, err
	}
	w.addTables(wantedTables)
	w.useMemory()
	w.useDiffs(ctx)
	return w, nil
}

// addFiles reads all that the index covers, and makes subjects of the wanted files.
func (w *work) addFiles(ctx context.Context, wanted []string) error {
	tree, err := source.Open(ctx, w.root)
	if err != nil {
		return err
	}
	covered := lists.SortedSet(wanted, slices.Collect(maps.Keys(w.entries)))
	covered = slices.DeleteFunc(covered, state.IsTable)
	files, failures := make([]source.File, len(covered)), make([]error, len(covered))
	parallel.For(len(covered), func(_, i int) {
		if ctx.Err() == nil {
			files[i], failures[i] = tree.Read(covered[i])
		}
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	wasNotRead := func(file source.File) bool { return file.Path == "" }
	w.project = newCodebase(slices.DeleteFunc(files, wasNotRead))
	for _, file := range wanted {
		i, _ := slices.BinarySearch(covered, file)
		w.addFile(file, failures[i])
	}
	return nil
}

// newWork returns work with no subject yet, and the repository's memory brought up to date.
func (r *Runner) newWork(ctx context.Context, root, locale string) (*work, error) {
	program, err := r.Gate.Program(ctx)
	if err != nil {
		return nil, err
	}
	// An index, or a set-up that was begun earlier, may have a tag dictionary of its own.
	meta := index.At(root).Bytes(aoci.MetaFile)
	rules, err := r.rulesFor(ctx, program, locale, string(meta))
	if err != nil {
		return nil, err
	}
	remembered, err := memory.Open(ctx, r.Store, root, memory.NewDialect(rules.Locale, rules.Meta))
	if err != nil {
		return nil, err
	}
	// What cannot be learned only makes the estimate higher.
	if err := remembered.Learn(ctx, r.Gate); err != nil {
		slog.Warn("could not learn all earlier entries", "root", root, "error", err)
	}
	return &work{root: root, program: program, rules: rules, memory: remembered}, ctx.Err()
}

// useMemory is called once all subjects are known.
func (w *work) useMemory() {
	w.moves = newMoves(w.memory, w.project, w.files)
	w.tellCopiesApart()
	w.carryEntries()
}

func (w *work) addFile(file string, failure error) {
	_, isText := w.project.files[file]
	switch {
	case !isText:
		w.unwritable = append(w.unwritable, withheld(file, failure, w.program))
	case hasRefusedName(file, w.program):
		w.unwritable = append(w.unwritable, upgradeOrLeaveOut(file, fault.New("job_name_refused"), w.program))
	default:
		s := w.project.subject(file)
		s.indexed, s.oldEntry = w.entries[file], w.entries[file]
		w.files = append(w.files, s)
	}
}
