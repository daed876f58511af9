package check

import (
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/index"
	"aocitray/backend/platform/lists"
	"aocitray/backend/platform/version"
	"aocitray/backend/source"
	"aocitray/backend/state"
)

// From this release on, aoci itself passes over empty, binary and very large files.
const firstThatSkips = "0.1.0-rc15"

// coverage says how much of a project the index describes. Files that can have no entry do not count.
type coverage struct {
	// files counts those that should have an entry, and missing lists those that have none.
	files   int
	missing []string
	// firstBuild is true while the first build is unfinished. What is missing is then no drift.
	firstBuild bool
	// impossible lists files for which an older aoci asks for an entry, yet will take none.
	impossible []string
}

// coverageOf reads aoci's report. built says that an earlier check saw the first build finished.
func coverageOf(report aoci.Governance, files index.Files, program aoci.Program, built bool) coverage {
	drift := report.CodeDrift
	var c coverage
	asksForAll := version.Compare(program.Version, firstThatSkips) < 0
	for _, file := range drift.Missing {
		if asksForAll && source.TakesNoEntry(files.Path(file)) {
			c.impossible = append(c.impossible, file)
		} else {
			c.missing = append(c.missing, file)
		}
	}
	c.files = report.CodeSourceCount - len(drift.Skipped) - len(drift.CurationExcluded) - len(c.impossible)

	if len(c.missing) == 0 {
		return c
	}
	switch {
	case report.CodeEntryCount == 0:
		c.firstBuild = true
	case !built && report.CodeEntryCount < c.files:
		c.firstBuild = anyWaitingSinceScan(lists.Without(c.missing, drift.Unbaselined), files)
	}
	return c
}

// anyWaitingSinceScan judges an index that we have never seen finished, such as a fresh clone's.
// A file that was empty or too large at the scan was no part of the first build.
func anyWaitingSinceScan(scanned []string, files index.Files) bool {
	if len(scanned) == 0 {
		return false
	}
	baseline, _ := files.Baseline()
	return slices.ContainsFunc(scanned, func(file string) bool {
		then, known := baseline[file]
		return !known || then.Size > 0 && then.Size <= source.MaxSize
	})
}

// drift lists the files and tables whose entries are out of date.
func (f facts) drift() state.Drift {
	if f.report.Result == "aligned" {
		return newDrift(nil, nil, nil)
	}
	code := f.report.CodeDrift
	added := slices.Clone(f.coverage.missing)
	if f.coverage.firstBuild {
		// Files that were there at the scan wait for the first build. Only later ones are drift.
		waiting := lists.Without(added, code.Unbaselined)
		added = lists.Without(added, waiting)
	}
	// A file with an entry that the baseline has never seen needs that entry confirmed.
	changed := lists.Without(slices.Concat(code.Stale, code.Unbaselined), code.Missing)
	removed := slices.Clone(code.Orphan)
	if f.databaseUnknown {
		return newDrift(added, changed, removed)
	}
	for _, finding := range f.report.Findings {
		switch finding.Code {
		case "database_cognition_missing":
			added = append(added, finding.Target)
		case "database_cognition_stale", "database_cognition_unbaselined":
			changed = append(changed, finding.Target)
		case "database_cognition_orphan":
			removed = append(removed, finding.Target)
		}
	}
	return newDrift(added, changed, removed)
}

// tests lists the test files that changed. aoci watches them, but keeps no entries for them.
func (f facts) tests() state.Drift {
	code := f.report.CodeDrift
	return newDrift(code.ObservedNew, code.ObservedChanged, code.ObservedRemoved)
}

func newDrift(added, changed, removed []string) state.Drift {
	// The window wants a list, and never null.
	sorted := func(list []string) []string { return append([]string{}, lists.SortedSet(list)...) }
	d := state.Drift{Added: sorted(added), Changed: sorted(changed), Removed: sorted(removed)}
	d.AddedTotal, d.ChangedTotal, d.RemovedTotal = len(d.Added), len(d.Changed), len(d.Removed)
	return d
}
