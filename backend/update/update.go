// Package update replaces our own programs with a newer release that our key has signed.
//
// A feed lists offers: a version, an archive and its hash, signed together (feed.go). The feed's
// server is not trusted; only the public key in our build is. Once the person agrees, the archive is
// downloaded and unpacked, and its resident is started once to see that it runs.
//
// The programs are then replaced as one (folder.go): each is copied beside its target, a journal is
// written, and the files are swapped. Every program of ours reads that journal as it starts, and
// completes or undoes an update that a crash cut short.
package update

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"aocitray/backend/archive"
	"aocitray/backend/buildinfo"
	"aocitray/backend/download"
	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/platform/version"
	"aocitray/backend/progress"
	"aocitray/backend/secrets"
	"aocitray/backend/store"
)

// The build sets these with -X. Without both, no update is ever offered.
var (
	FeedURL   string
	PublicKey string
)

const (
	maxFeedSize    = 1 << 20
	maxProgramSize = 100 << 20
)

// Standing is all that a screen shows about our own updates.
type Standing struct {
	// Enabled is false in a build without a feed and a key. Show nothing about updates then.
	Enabled bool   `json:"enabled"`
	Version string `json:"version"`
	// Available is a newer version on offer, or "". Show its Notes as text.
	Available string `json:"available"`
	Notes     string `json:"notes"`
	// Installed is a newer version that is in place and runs from the next start, or "".
	Installed   string       `json:"installed"`
	LookedAt    time.Time    `json:"looked_at,omitzero"`
	LookProblem *fault.Error `json:"look_problem,omitempty"`
}

// lastLook is what the last look at the feed found.
type lastLook struct {
	download.Looks
	Offer *Offer `json:"offer,omitempty"`
}

// Updater looks for updates and applies them.
type Updater struct {
	store    *store.Store
	lastLook *store.Doc[lastLook]
	folder   programFolder
}

// New returns the updater of the programs that lie beside this one.
func New(s *store.Store) *Updater {
	return &Updater{store: s, lastLook: store.NewDoc[lastLook](s, store.UpdateFile, nil), folder: ownFolder()}
}

// Enabled reports whether this build can update itself.
func Enabled() bool { return FeedURL != "" && PublicKey != "" }

// Status sends nothing.
func (u *Updater) Status() Standing {
	status := Standing{Enabled: Enabled(), Version: buildinfo.Version}
	if !status.Enabled {
		return status
	}
	seen, _ := u.lastLook.Read()
	status.LookedAt, status.LookProblem = seen.LookedAt, seen.Problem
	onDisk := u.folder.version()
	if onDisk != buildinfo.Version {
		status.Installed = onDisk
	}
	if seen.Offer != nil && version.Compare(seen.Offer.Version, onDisk) > 0 {
		status.Available, status.Notes = seen.Offer.Version, seen.Offer.Notes
	}
	return status
}

// Look reads the feed, and Status then shows what it offers. It downloads no program.
func (u *Updater) Look(ctx context.Context) error { return u.look(ctx, time.Now()) }

// LookIfDue looks once a day, if the person allows it, and leaves a notice of each new version once.
func (u *Updater) LookIfDue(ctx context.Context, now time.Time) error {
	settings, err := u.store.Settings.Read()
	if err != nil || !Enabled() || !settings.Network.CheckReleases {
		return err
	}
	seen, err := u.lastLook.Read()
	if err != nil || !seen.Due(now) {
		return err
	}
	known := u.Status().Available
	if err := u.look(ctx, now); err != nil {
		return err
	}
	available := u.Status().Available
	if available != "" && available != known {
		return u.store.Tell(i18n.M("notice.update_available", "version", available))
	}
	return nil
}

func (u *Updater) look(ctx context.Context, now time.Time) error {
	if !Enabled() {
		return fault.New("update_disabled")
	}
	offer, failure := u.readFeed(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	err := u.lastLook.Update(func(s *lastLook) {
		s.Note(now, failure)
		if failure == nil {
			s.Offer = offer
		}
	})
	return cmp.Or(failure, err)
}

// readFeed returns the newest entry for this platform, or nil when there is none.
func (u *Updater) readFeed(ctx context.Context) (newest *Offer, err error) {
	data, err := u.client().Bytes(ctx, FeedURL, maxFeedSize)
	if err != nil {
		return nil, err
	}
	var offered feed
	if err := json.Unmarshal(data, &offered); err != nil {
		return nil, fault.Wrap(err, "releases_unreadable")
	}
	for _, offer := range offered.Updates {
		if offer.Platform != runtime.GOOS+"/"+runtime.GOARCH {
			continue
		}
		if !offer.signedBy(PublicKey) {
			return nil, fault.New("update_unsigned")
		}
		if newest == nil || version.Compare(offer.Version, newest.Version) > 0 {
			newest = &offer
		}
	}
	return newest, nil
}

// Apply installs the version that the person agreed to: all our programs, or none. Those that are
// running go on as they are, and the paths that DSH's rows name stay the same.
func (u *Updater) Apply(ctx context.Context, agreed string) error {
	if err := u.Look(ctx); err != nil {
		return err
	}
	unlock, err := filelock.Lock(ctx, u.store.LockPath(store.UpdateLock))
	if err != nil {
		return err
	}
	defer unlock()
	seen, err := u.lastLook.Read()
	if err != nil {
		return err
	}
	offer := seen.Offer
	offered := offer != nil && offer.Version == agreed && offer.signedBy(PublicKey)
	if !offered || version.Compare(agreed, u.folder.version()) <= 0 {
		return fault.New("update_not_offered", "version", agreed)
	}
	folder := u.store.Path(store.DownloadsFolder, "update")
	unpacked, err := u.fetch(ctx, *offer, folder)
	if err != nil {
		return err
	}
	progress.Step(ctx, "progress.update_place")
	if err := u.folder.replace(ctx, unpacked, agreed); err != nil {
		return err
	}
	_ = os.RemoveAll(folder)
	return nil
}

// fetch downloads an offer into folder, and returns the folder of its programs.
func (u *Updater) fetch(ctx context.Context, offer Offer, folder string) (string, error) {
	address, err := url.Parse(FeedURL)
	if err == nil {
		address, err = address.Parse(offer.File)
	}
	if err != nil {
		return "", fault.Wrap(err, "releases_unreadable")
	}
	want := download.Want{
		URL: address.String(), SHA256: offer.SHA256, Path: filepath.Join(folder, offer.SHA256), Limit: archive.MaxSize,
		Step: i18n.M("progress.update_download", "version", offer.Version),
	}
	if err := u.client().File(ctx, want); err != nil {
		return "", err
	}
	progress.Step(ctx, "progress.unpack")
	unpacked := filepath.Join(folder, "programs")
	if err := os.RemoveAll(unpacked); err != nil {
		return "", err
	}
	if err := os.Mkdir(unpacked, 0o700); err != nil {
		return "", err
	}
	wanted := archive.Wanted{}
	for _, name := range programs() {
		wanted[name] = maxProgramSize
	}
	return unpacked, archive.Extract(ctx, want.Path, wanted, unpacked)
}

func (u *Updater) client() download.Client {
	return download.Client{Proxy: secrets.Proxy(u.store)}
}
