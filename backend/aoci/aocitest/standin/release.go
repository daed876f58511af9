package main

import semver "aocitray/backend/platform/version"

// version is the release that this build plays. It is set with -ldflags -X.
var version = "0.1.0-rc23"

// The releases at which aoci changed something that we depend on.
const (
	// From here on aoci has its panel, takes any file name, passes over files that it cannot
	// describe, and sets up repositories that track links and secrets.
	mended = "0.1.0-rc15"
	// From here on only its characters limit the S field, which used to cut Chinese short.
	fairToChinese = "0.1.0-rc22"
	// From here on cursors and authoring rules belong to one process, and an update can remove entries.
	secondLine = "0.2.0-rc1"
)

// since reports whether this build plays that release or a later one.
func since(release string) bool { return semver.Compare(version, release) >= 0 }
