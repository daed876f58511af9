package release

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/archive"
	"aocitray/backend/fault"
	"aocitray/backend/platform/digest"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/platform/paths"
	"aocitray/backend/platform/self"
	"aocitray/backend/platform/version"
	"aocitray/backend/progress"
	"aocitray/backend/store"
)

const maxProgramSize, maxLicenceSize = 200 << 20, 4 << 20

var licenceFiles = []string{"LICENSE", "NOTICE", "PATENTS", "THIRD-PARTY-NOTICES", "TRADEMARKS"}

// Options say what to install. With none, the pinned version is installed, or the recorded one repaired.
type Options struct {
	Version string `json:"version,omitempty"`
	// Archive is used in place of a download. Sums or SHA256 give its hash, or that of a download.
	Archive GivenFile `json:"archive,omitzero"`
	Sums    GivenFile `json:"sums,omitzero"`
	SHA256  string    `json:"sha256,omitempty"`
	// Use adopts a copy that the person already has, where it is.
	Use string `json:"use,omitempty"`

	// Anyway is the person's answer to aoci_trial_failed.
	Anyway bool `json:"anyway,omitempty"`
	// ReplaceForeign is the answer to aoci_foreign. The other file is kept, and Remove puts it back.
	ReplaceForeign bool `json:"replace_foreign,omitempty"`
	// PerUser is the answer to aoci_folder_refused.
	PerUser bool `json:"per_user,omitempty"`
	// TrustChanged is one answer to aoci_replaced: adopt the file as it is now.
	TrustChanged bool `json:"trust_changed,omitempty"`
}

// Install puts a verified aoci in place, and returns once that path has answered with the right version.
// Whatever fails, the program that was there stays. No running aoci is ended.
func (m *Manager) Install(ctx context.Context, o Options) (Installed, error) {
	o.Version = tidyVersion(o.Version)
	o.SHA256 = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(o.SHA256)), "sha256:")
	if o.SHA256 != "" && !bareHash().MatchString(o.SHA256) {
		return Installed{}, fault.New(fault.HashInvalid)
	}
	if o.Version != "" {
		if err := checkVersion(o.Version); err != nil {
			return Installed{}, err
		}
	}
	return m.withInstallLock(ctx, func(r record, work string) error {
		if o.TrustChanged && r.Current != nil {
			o.Use = r.Current.Path
		}
		if o.Use != "" {
			return m.adopt(ctx, o, work)
		}
		return m.install(ctx, o, r, work)
	})
}

func tidyVersion(v string) string { return strings.TrimPrefix(strings.TrimSpace(v), "v") }

func checkVersion(v string) error {
	if !version.Valid(v) {
		return fault.New(fault.VersionInvalid, "version", v)
	}
	return nil
}

// withInstallLock runs one change of program at a time, with a scratch folder, and returns the record after it.
func (m *Manager) withInstallLock(ctx context.Context, change func(r record, work string) error) (Installed, error) {
	unlock, err := filelock.Lock(ctx, m.store.LockPath(store.AociInstallLock))
	if err != nil {
		return Installed{}, err
	}
	defer unlock()
	var before record
	err = m.withSwitchLock(ctx, func(r record) error {
		before = r
		return nil
	})
	if err != nil {
		return Installed{}, err
	}
	scratch := m.store.Path(store.DownloadsFolder, "trial")
	defer os.RemoveAll(scratch)
	if err := os.MkdirAll(scratch, 0o700); err != nil {
		return Installed{}, err
	}
	// A new name each time: the children of a killed run may still be using theirs.
	work, err := os.MkdirTemp(scratch, "")
	if err != nil {
		return Installed{}, err
	}
	if err := change(before, work); err != nil {
		return Installed{}, err
	}
	after, err := m.record.Read()
	if after.Current == nil {
		return Installed{}, err
	}
	return *after.Current, nil
}

func (m *Manager) install(ctx context.Context, o Options, r record, work string) error {
	target := programIn(m.folder(r))
	if o.PerUser {
		target = programIn(userFolder())
	}
	if !o.Archive.given() {
		if o.Version == "" {
			o.Version = r.defaultVersion()
		}
		hashGiven := o.SHA256 != "" || o.Sums.given()
		if !hashGiven && r.hasInstalled(o.Version, target) {
			return confirmInPlace(ctx, r.Current.Program)
		}
	}
	next, err := m.unpack(ctx, o, work)
	if err != nil {
		return err
	}
	if err := examine(ctx, &next, o.Anyway, work); err != nil {
		return err
	}
	progress.Step(ctx, "progress.aoci_place", "path", target)
	source := next.Path
	next.Path = target
	err = m.withSwitchLock(ctx, func(r record) error { return m.place(ctx, r, next, source, o.ReplaceForeign) })
	if err == nil {
		_ = os.RemoveAll(m.store.Path(store.DownloadsFolder, "aoci"))
	}
	return err
}

// hasInstalled reports whether we have put that version at target, and it is still there.
func (r record) hasInstalled(version, target string) bool {
	current := r.Current
	if current == nil || current.Vouch == VouchAdopted {
		return false
	}
	return current.Version == version && current.Path == target && digest.Matches(target, current.SHA256)
}

// unpack gets an archive, checks it, and takes the program and its licence files out into work.
func (m *Manager) unpack(ctx context.Context, o Options, work string) (Installed, error) {
	supplied, err := suppliedSums(o.Sums)
	if err != nil {
		return Installed{}, err
	}
	var source vouchedArchive
	if o.Archive.given() {
		source, err = m.accept(ctx, o, supplied, work)
	} else {
		source, err = m.download(ctx, o, supplied)
	}
	if err != nil {
		return Installed{}, err
	}
	progress.Step(ctx, "progress.unpack")
	wanted := archive.Wanted{self.Exe("aoci"): maxProgramSize}
	for _, name := range licenceFiles {
		wanted[name] = maxLicenceSize
	}
	if err := archive.Extract(ctx, source.path, wanted, work); err != nil {
		return Installed{}, err
	}
	if !paths.Exists(programIn(work)) {
		return Installed{}, fault.New("archive_no_program", "name", self.Exe("aoci"))
	}
	return Installed{Program: aoci.Program{Path: programIn(work), Version: source.version}, Vouch: source.vouch}, nil
}

func (m *Manager) adopt(ctx context.Context, o Options, work string) error {
	// Links are not followed: a package manager's link stays valid when its target moves.
	path, err := filepath.Abs(o.Use)
	if paths.IsDir(path) {
		path = programIn(path)
	}
	if err != nil || !paths.Exists(path) {
		return fault.Wrap(err, "release_file_missing", "path", path)
	}
	next := Installed{Program: aoci.Program{Path: path, Version: o.Version}, Vouch: VouchAdopted}
	if err := examine(ctx, &next, o.Anyway, work); err != nil {
		return err
	}
	return m.withSwitchLock(ctx, func(r record) error {
		if r.Current != nil && r.Current.Program == next.Program {
			return nil
		}
		return m.switchTo(ctx, r, next, nil)
	})
}

// examine fills in a program's hash and version, and puts it through the trial.
func examine(ctx context.Context, next *Installed, anyway bool, work string) (err error) {
	next.SHA256, err = digest.File(next.Path)
	if err != nil {
		return err
	}
	next.Version, err = confirmVersion(ctx, next.Program)
	if err != nil {
		return err
	}
	next.At = time.Now()
	step, err := trial(ctx, next.Program, work)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil && step == "": // The trial could not be set up, which is not the program's fault.
		return err
	case err != nil && !anyway:
		return fault.Wrap(err, fault.AociTrialFailed, "version", next.Version, "step", step)
	}
	next.FailedStep = step
	return nil
}
