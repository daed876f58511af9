package scope

import (
	"context"
	"encoding/json"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/platform/lists"
	"aocitray/backend/platform/version"
	"aocitray/backend/source"
)

// This release never lets go of a file that it has scanned. Later ones ask the person.
const lastToKeepEveryFile = "0.1.0-rc5"

// Outlook is an existing index's scope, and what a change would make of it.
type Outlook struct {
	// These five describe the scope as it is now.
	Folders         []Folder `json:"folders"`
	LeftOutFolders  []string `json:"left_out_folders"`
	LeftOutFiles    []string `json:"left_out_files"`
	Private         []string `json:"private"`
	TestsNeedReview bool     `json:"tests_need_review"`

	// Enters and Leaves list the files that would join the index and drop out of it.
	Enters []string `json:"enters"`
	Leaves []string `json:"leaves"`
	Size
	// NeedsApproval is true if aoci will want a phrase typed in a console.
	NeedsApproval bool `json:"needs_approval"`
	// Problem is the refusal that aoci can be foreseen to give.
	Problem *fault.Error `json:"problem,omitempty"`

	// Entering is what a job would then send.
	Entering []source.File `json:"-"`
	Edit     RuleEdit      `json:"-"`
}

// Foresee works out a change, which must be clean, and writes nothing in the repository. It asks
// aoci what it would index if no folder or file were left out by name, and does the rest by itself.
func (s Surveyor) Foresee(ctx context.Context, root string, change Adjustment) (Outlook, error) {
	f, err := s.newForecast(ctx, root, change)
	if err != nil {
		return Outlook{}, err
	}
	if err := f.refuseWhatStaysOut(); err != nil {
		return Outlook{}, err
	}
	if err := f.judgeFiles(ctx); err != nil {
		return Outlook{}, err
	}
	if err := f.judgeIndex(s.Program); err != nil {
		return Outlook{}, err
	}
	return f.Outlook, nil
}

// A forecast is an outlook in the making.
type forecast struct {
	Outlook
	root   string
	change Adjustment
	policy aoci.Policy
	// names lists all the repository's files, and rehearsed those that aoci would index.
	names     []string
	rehearsed rehearsal
	// outNow and outAfter are the paths that are left out by name.
	outNow, outAfter []string
	// described lists the files that have or want an entry after the change.
	described []string
}

func (s Surveyor) newForecast(ctx context.Context, root string, change Adjustment) (*forecast, error) {
	f := &forecast{root: root, change: change}
	var err error
	f.policy, err = policyAt(root)
	if err != nil {
		return nil, err
	}
	f.TestsNeedReview = f.policy.TestsNeedReview()
	f.Private, err = source.Private(ctx, root)
	if err != nil {
		return nil, err
	}
	on, err := s.stageFor(ctx, Setup{Root: root})
	if err != nil {
		return nil, err
	}
	if on.Whole[aoci.ConfigFile] == nil {
		return nil, fault.New("index_absent")
	}
	f.names = on.Names
	f.findLeftOut()
	on.Whole[aoci.ConfigFile], err = withoutRules(on.Whole[aoci.ConfigFile], f.rulesNaming(f.outNow))
	if err != nil {
		return nil, err
	}
	f.rehearsed, err = s.rehearse(ctx, on)
	if err != nil {
		return nil, err
	}

	stillOut := lists.Without(f.outNow, change.TakeIn)
	f.outAfter = slices.Concat(stillOut, change.LeaveOut, change.Private)
	newlyOut := slices.DeleteFunc(lists.SortedSet(change.LeaveOut, change.Private), func(name string) bool { return covers(stillOut, name) })
	f.Edit = RuleEdit{
		Add: rulesFor(root, newlyOut), Remove: f.rulesNaming(change.TakeIn),
		TestsNeedNoReview: change.TestsNeedNoReview && f.TestsNeedReview,
	}
	return f, nil
}

// findLeftOut goes from the repository's paths to the rules, because a rule's pattern may not spell its path.
func (f *forecast) findLeftOut() {
	var folders []string
	for _, name := range f.names {
		folders = append(folders, foldersAbove(name)...)
	}
	isUnnamed := func(name string) bool { return isChurning(name) || len(namedBy(f.policy, name)) == 0 }
	f.LeftOutFolders = slices.DeleteFunc(lists.SortedSet(folders), isUnnamed)
	f.LeftOutFiles = slices.DeleteFunc(slices.Clone(f.names), isUnnamed)
	f.outNow = slices.Concat(f.LeftOutFolders, f.LeftOutFiles)
}

func (f *forecast) rulesNaming(names []string) (rules []aoci.Rule) {
	for _, name := range names {
		rules = append(rules, newRules(namedBy(f.policy, name), rules)...)
	}
	return rules
}

// withoutRules edits the copy of a configuration that goes on a stage.
func withoutRules(config []byte, unwanted []aoci.Rule) ([]byte, error) {
	var whole map[string]any
	if err := json.Unmarshal(config, &whole); err != nil {
		return nil, fault.Wrap(err, fault.IndexDamaged)
	}
	policy, _ := whole["managed_scope"].(map[string]any)
	if rules, hasRules := policy["rules"].([]any); hasRules {
		policy["rules"] = slices.DeleteFunc(rules, func(rule any) bool {
			fields, _ := rule.(map[string]any)
			id, _ := fields["rule_id"].(string)
			return hasRule(unwanted, id)
		})
	}
	return json.Marshal(whole)
}

// refuseWhatStaysOut fails for a path that is to be taken in, but would stay out.
func (f *forecast) refuseWhatStaysOut() error {
	for _, name := range f.change.TakeIn {
		// Its cost is shown first, and for that it would have to be read.
		if covers(f.Private, name) {
			return fault.New("scope_private", "path", name)
		}
		holdsIt := func(file string) bool { return index.IsUnder(file, name) }
		isOutByOtherRule := !slices.Contains(f.outNow, name) && !slices.ContainsFunc(f.rehearsed.Indexed, holdsIt)
		if covers(f.outAfter, name) || isOutByOtherRule {
			return fault.New("scope_still_out", "path", name)
		}
	}
	return nil
}

// judgeFiles reads each file that aoci could index, and finds those that enter and leave.
func (f *forecast) judgeFiles(ctx context.Context) error {
	tree, err := source.Open(ctx, f.root)
	if err != nil {
		return err
	}
	folders, indexable := folderTotals{}, setOf(f.rehearsed.Indexed)
	arrivals := map[kind][]source.File{}
	for _, name := range f.names {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if !indexable[name] {
			// A folder of tests is listed too, since it may be made private.
			folders.count(name, source.File{}, false)
			continue
		}
		file, err := tree.Read(name)
		file.Path = name
		kind := kindOf(file, err)
		wasIn, staysIn := !covers(f.outNow, name), !covers(f.outAfter, name)
		folders.count(name, file, kind == plainFile || kind == generatedFile && wasIn)
		switch {
		case wasIn && !staysIn:
			f.Leaves = append(f.Leaves, name)
		case !wasIn && staysIn:
			arrivals[kind] = append(arrivals[kind], file)
		case wasIn && kind != undescribedFile:
			f.described = append(f.described, name)
		}
	}
	f.Folders = folders.sorted()
	f.admit(arrivals)
	return nil
}

// admit treats the files of a folder that comes back as a new index would: secret and generated ones
// stay out. But whoever takes in nothing else than generated files wants them.
func (f *forecast) admit(arrivals map[kind][]source.File) {
	plain := pathsOf(arrivals[plainFile])
	onlyGenerated := slices.DeleteFunc(slices.Clone(f.change.TakeIn), func(name string) bool {
		return slices.ContainsFunc(plain, func(file string) bool { return index.IsUnder(file, name) })
	})
	f.Entering = arrivals[plainFile]
	var generated []string
	for _, file := range arrivals[generatedFile] {
		if covers(onlyGenerated, file.Path) {
			f.Entering = append(f.Entering, file)
		} else {
			generated = append(generated, file.Path)
		}
	}
	f.Enters = pathsOf(f.Entering)
	f.described = append(f.described, f.Enters...)
	f.Edit.Add = slices.Concat(f.Edit.Add, generatedRules(generated, f.names), rulesFor(f.root, pathsOf(arrivals[secretFile])))
}

// judgeIndex finds the index's size after the change, and what aoci will say to it.
func (f *forecast) judgeIndex(program aoci.Program) error {
	files := index.At(f.root)
	entries, err := files.Entries()
	if err != nil {
		return err
	}
	f.Size = newSize(f.tokensAfter(entries), f.rehearsed.TokenBudget)

	baseline, err := files.Baseline()
	dropsScanned := slices.ContainsFunc(f.Leaves, func(name string) bool { return baseline[name].SHA256 != "" })
	switch {
	case f.policy.Approval == "review":
		f.NeedsApproval = !f.Edit.IsEmpty()
	case dropsScanned && version.Compare(program.Version, lastToKeepEveryFile) <= 0:
		f.Problem = fault.New("leave_out_refused")
	default:
		f.NeedsApproval = dropsScanned
	}
	return err
}

// tokensAfter shares aoci's own count out among the entries by their length, and adds the usual
// amount for each file that has none yet.
func (f *forecast) tokensAfter(entries []index.Entry) int {
	leaves, unwritten := setOf(f.Leaves), setOf(f.described)
	allBytes, keptBytes := 0, 0
	for _, entry := range entries {
		delete(unwritten, entry.Path)
		allBytes += len(entry.Text)
		if !leaves[entry.Path] {
			keptBytes += len(entry.Text)
		}
	}
	written := max(f.rehearsed.IndexTokens-indexBaseTokens, 0) * keptBytes / max(allBytes, 1)
	return indexBaseTokens + written + indexTokensPerFile*len(unwritten)
}

func pathsOf(files []source.File) (paths []string) {
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths
}
