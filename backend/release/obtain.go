package release

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"aocitray/backend/archive"
	"aocitray/backend/download"
	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/platform/digest"
	"aocitray/backend/platform/lazy"
	"aocitray/backend/platform/paths"
	"aocitray/backend/progress"
	"aocitray/backend/store"
)

// GivenFile is a file from the person: a Path, or the Name and Data of one that was dropped on the window.
type GivenFile struct {
	Path string `json:"path,omitempty"`
	Name string `json:"name,omitempty"`
	Data []byte `json:"data,omitempty"`
}

func (f GivenFile) given() bool { return f.Path != "" || f.Name != "" || f.Data != nil }

// copyTo writes at most limit+1 bytes of the file, so that the caller can tell one that is too large.
func (f GivenFile) copyTo(out io.Writer, limit int64) (int64, error) {
	var in io.Reader = bytes.NewReader(f.Data)
	if f.Path != "" {
		info, err := os.Stat(f.Path)
		if err != nil || !paths.IsFile(info) {
			return 0, fault.Wrap(err, "release_file_missing", "path", f.Path)
		}
		file, err := os.Open(f.Path)
		if err != nil {
			return 0, err
		}
		defer file.Close()
		in = file
	}
	return io.Copy(out, io.LimitReader(in, limit+1))
}

// vouchedArchive is an archive whose hash somebody has vouched for.
type vouchedArchive struct {
	path  string
	vouch Vouch
	// version is "" for an archive of which we know only the hash.
	version string
}

// Browsers add " (1)" to the name of a second download.
var versionInName = lazy.Regexp(`aoci_([^_]+)_[a-z]+_[a-z0-9]+`)

// download fetches the archive of a version, from the mirror first if there is one.
func (m *Manager) download(ctx context.Context, o Options, supplied sums) (vouchedArchive, error) {
	hash, vouch, err := m.expectedHash(ctx, o, supplied)
	if err != nil {
		return vouchedArchive{}, err
	}
	addresses, err := m.archiveURLs(o.Version)
	if err != nil {
		return vouchedArchive{}, err
	}
	want := download.Want{
		SHA256: hash, Path: m.store.Path(store.DownloadsFolder, "aoci", hash), Limit: archive.MaxSize,
		Step: i18n.M("progress.aoci_download", "version", o.Version),
	}
	var first error
	for _, address := range addresses {
		want.URL = address
		err := m.client().File(ctx, want)
		// It has worked, or has failed in a way that another server cannot mend.
		if !strings.HasPrefix(fault.Code(err), "download_") {
			return vouchedArchive{path: want.Path, vouch: vouch, version: o.Version}, err
		}
		slog.Warn("aoci was not downloaded", "cause", fault.Code(err), "host", fault.From(err).Args["host"])
		// The first failure says most, but "not found" may only mean that the mirror has the other layout.
		if first == nil || fault.Code(first) == fault.DownloadNotFound {
			first = err
		}
	}
	return vouchedArchive{}, first
}

// expectedHash takes the hash of a version's archive from our table, the person, or the trusted origin.
func (m *Manager) expectedHash(ctx context.Context, o Options, supplied sums) (string, Vouch, error) {
	name := ownAsset(o.Version)
	hash := o.SHA256
	if hash == "" && supplied != nil {
		hash = supplied[name]
		if hash == "" {
			return "", "", fault.New("sums_no_line", "name", name)
		}
	}
	if official := pinnedSums()[name]; official != "" {
		if hash != "" && hash != official {
			return "", "", fault.New("sums_not_official", "name", name)
		}
		return official, VouchVerified, nil
	}
	if hash != "" {
		return hash, VouchSupplied, nil
	}
	progress.Step(ctx, "progress.aoci_sums")
	table, err := fetchSums(ctx, m.client(), o.Version)
	if err == nil && table[name] == "" {
		err = fault.New("sums_no_line", "name", name)
	}
	return table[name], VouchVerified, err
}

// accept checks an archive from the person. It works on a copy, which cannot change after the check.
func (m *Manager) accept(ctx context.Context, o Options, supplied sums, work string) (vouchedArchive, error) {
	path := filepath.Join(work, "archive")
	actual, err := copyArchive(o.Archive, path)
	if err != nil {
		return vouchedArchive{}, err
	}
	name := identify(o.Archive, actual, supplied, pinnedSums())
	named, err := versionNamedBy(name)
	if err != nil {
		return vouchedArchive{}, err
	}
	version := cmp.Or(o.Version, named)
	// An archive that says nothing about itself is taken for the pinned version's.
	o.Version = cmp.Or(version, Pinned)
	if err := checkVersion(o.Version); err != nil {
		return vouchedArchive{}, err
	}
	expected, vouch, err := m.expectedHash(ctx, o, supplied)
	if err != nil {
		return vouchedArchive{}, err
	}
	if expected != actual {
		return vouchedArchive{}, fault.New("archive_mismatch", "name", name)
	}
	return vouchedArchive{path: path, vouch: vouch, version: version}, nil
}

// copyArchive copies the person's file to path, and returns the copy's hash.
func copyArchive(file GivenFile, path string) (string, error) {
	copied, err := os.Create(path)
	if err != nil {
		return "", err
	}
	size, err := file.copyTo(copied, archive.MaxSize)
	if err := errors.Join(err, copied.Close()); err != nil {
		return "", err
	}
	if size > archive.MaxSize {
		return "", fault.New("archive_too_large")
	}
	return digest.File(path)
}

// versionNamedBy gives the version in an archive's name, or "". It refuses another system's archive.
func versionNamedBy(name string) (string, error) {
	match := versionInName().FindStringSubmatch(name)
	if match == nil {
		return "", nil
	}
	stem, version := match[0], match[1]
	if !strings.HasPrefix(ownAsset(version), stem+".") {
		return "", fault.New("archive_other_system", "name", name, "wanted", ownAsset(version))
	}
	return version, nil
}

// identify names an archive by its hash if a table knows it, because files get renamed on the way.
// Of several names with that hash, this system's is preferred.
func identify(file GivenFile, hash string, tables ...sums) string {
	best := file.Name
	if file.Path != "" {
		best = filepath.Base(file.Path)
	}
	for _, table := range tables {
		for _, name := range table.archives() {
			if table[name] != hash {
				continue
			}
			version := archiveName().FindStringSubmatch(name)[1]
			if name == ownAsset(version) {
				return name
			}
			best = name
		}
	}
	return best
}

func suppliedSums(file GivenFile) (sums, error) {
	if !file.given() {
		return nil, nil
	}
	var data bytes.Buffer
	if _, err := file.copyTo(&data, maxSumsSize); err != nil {
		return nil, err
	}
	return parseSums(data.Bytes())
}
