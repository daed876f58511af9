package author

import (
	"errors"
	"path"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/index/memory"
	"aocitray/backend/platform/version"
	"aocitray/backend/source"
	"aocitray/backend/store"
)

// From this release on, aoci passes over files that hold no text, and takes any name.
const firstToTakeAnyFile = "0.1.0-rc15"

// withheld explains a file that aoci wants an entry for, and that may not or cannot be read.
func withheld(file string, err error, program aoci.Program) store.Obstacle {
	reason := source.Withheld(err)
	switch {
	case reason == source.Secret:
		return leaveOut(file, fault.New("job_file_secret"))
	case reason == source.Outside:
		return leaveOut(file, fault.New("job_file_outside"))
	case err != nil && (reason == "" || reason == source.Missing):
		return leaveOut(file, fault.Wrap(err, "job_file_unreadable"))
	}
	return upgradeOrLeaveOut(file, fault.New("job_file_no_text"), program)
}

// hasRefusedName knows beforehand what an old aoci would refuse, so that nobody pays for it.
func hasRefusedName(file string, program aoci.Program) bool {
	return isOld(program) && strings.ContainsAny(path.Base(file), "[]")
}

func isOld(program aoci.Program) bool {
	return version.Compare(program.Version, firstToTakeAnyFile) < 0
}

func upgradeOrLeaveOut(file string, cause *fault.Error, program aoci.Program) store.Obstacle {
	if isOld(program) {
		return store.Obstacle{Path: file, Cause: cause, Cure: store.CureUpgradeAoci}
	}
	return leaveOut(file, cause)
}

func leaveOut(file string, cause *fault.Error) store.Obstacle {
	return store.Obstacle{Path: file, Cause: cause, Cure: store.CureLeaveOut}
}

func refusedForGood(file string, last memory.Record) store.Obstacle {
	return leaveOut(file, fault.Wrap(errors.New(last.Reason), "job_entry_refused"))
}

// leftOverError names the first few of the files and tables that keep an index from being complete.
func leftOverError(obstacles []store.Obstacle) *fault.Error {
	const few = 3
	var names []string
	for _, obstacle := range obstacles[:min(few, len(obstacles))] {
		names = append(names, obstacle.Path)
	}
	if len(obstacles) > few {
		names = append(names, "…")
	}
	return fault.New("job_left_over", "count", len(obstacles), "files", strings.Join(names, ", "))
}
