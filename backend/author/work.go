package author

import (
	"context"
	"log/slog"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/index"
	"aocitray/backend/index/memory"
	"aocitray/backend/source"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// work is what stands between an index and "aligned", as one check found it.
type work struct {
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

// gather reads what a check has asked for, or what the options choose. It changes nothing in the repository.
func (r *Runner) gather(ctx context.Context, p store.Project, report aoci.Governance, options Options) (*work, error) {
	w, err := r.newWork(ctx, p, report)
	if err != nil {
		return nil, err
	}
	if w.entries, err = entriesByPath(p.Root); err != nil {
		return nil, err
	}
	if w.baseline, err = index.At(p.Root).Baseline(); err != nil {
		return nil, err
	}
	if options.isRewrite() {
		return w, r.gatherChosen(ctx, p, w, options, report.CodeDrift.Orphan)
	}

	w.gone = slices.Concat(report.CodeDrift.Orphan, report.Targets("database_cognition_orphan"))
	wantedFiles := sortedSet(report.CodeDrift.Missing, report.CodeDrift.Stale, report.CodeDrift.Unbaselined)
	wantedTables := sortedSet(r.Databases.WaitingTables(p),
		report.Targets("database_cognition_missing", "database_cognition_stale", "database_cognition_unbaselined"))
	if len(wantedFiles)+len(wantedTables) == 0 {
		return w, nil
	}
	if err := w.addFiles(ctx, p.Root, wantedFiles); err != nil {
		return nil, err
	}
	w.addTables(index.At(p.Root), wantedTables, w.entries)
	w.useMemory()
	useDiffs(ctx, git.Repo{Root: p.Root}, w.files, w.baseline, w.memory)
	return w, nil
}

// addFiles reads all that the index covers, and makes subjects of the wanted files.
func (w *work) addFiles(ctx context.Context, root string, wanted []string) error {
	covered := slices.DeleteFunc(sortedSet(wanted, slices.Collect(maps.Keys(w.entries))), state.IsTable)
	read, failures, err := readAll(ctx, root, covered)
	if err != nil {
		return err
	}
	w.project = newCodebase(read)
	for _, file := range wanted {
		w.addFile(file, failures[file])
	}
	return nil
}

func (r *Runner) newWork(ctx context.Context, p store.Project, report aoci.Governance) (*work, error) {
	files := index.At(p.Root)
	program, err := r.Gate.Program(ctx)
	if err != nil {
		return nil, err
	}
	config, err := files.Config()
	if err != nil {
		return nil, err
	}
	rules, err := Rules(ctx, r.Store, program, config.Locale, string(files.Bytes(aoci.MetaFile)))
	if err != nil {
		return nil, err
	}
	rules.Limits = report.Budget.FieldLimits // A repository may have set its own.
	return r.openWork(ctx, p.Root, program, rules)
}

// openWork returns work with no subject yet, and the repository's memory brought up to date.
func (r *Runner) openWork(ctx context.Context, root string, program aoci.Program, rules aoci.AuthoringRules) (*work, error) {
	remembered, err := memory.Open(ctx, r.Store, root, memory.NewDialect(rules.Locale, rules.Meta))
	if err != nil {
		return nil, err
	}
	// What cannot be learned only makes the estimate higher.
	if err := remembered.Learn(ctx, r.Gate); err != nil {
		slog.Warn("could not learn all earlier entries", "root", root, "error", err)
	}
	return &work{program: program, rules: rules, memory: remembered}, ctx.Err()
}

// useMemory is called once all subjects are known.
func (w *work) useMemory() {
	w.moves = newMoves(w.memory, w.project, w.files)
	w.tellCopiesApart()
	w.carry(slices.Concat(w.files, w.tables))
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

// readAll reads files on every core, and says by path why the others were not read.
func readAll(ctx context.Context, root string, paths []string) ([]source.File, map[string]error, error) {
	tree, err := source.Open(ctx, root)
	if err != nil {
		return nil, nil, err
	}
	files, errs := make([]source.File, len(paths)), make([]error, len(paths))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		readers.Go(func() error {
			files[i], errs[i] = tree.Read(path)
			return ctx.Err()
		})
	}
	if err := readers.Wait(); err != nil {
		return nil, nil, err
	}
	var read []source.File
	failures := map[string]error{}
	for i, path := range paths {
		if errs[i] != nil {
			failures[path] = errs[i]
		} else {
			read = append(read, files[i])
		}
	}
	return read, failures, nil
}

func sortedSet(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}
