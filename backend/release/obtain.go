package release

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"aocitray/backend/archive"
	"aocitray/backend/download"
	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/platform/digest"
	"aocitray/backend/platform/paths"
	"aocitray/backend/progress"
)

// File is a file from the person: a Path, or the Name and Data of one that was dropped on the window.
type File struct {
	Path string `json:"path,omitempty"`
	Name string `json:"name,omitempty"`
	Data []byte `json:"data,omitempty"`
}

func (f File) given() bool { return f.Path != "" || f.Name != "" || f.Data != nil }

// copyTo writes at most limit+1 bytes of the file, so that the caller can tell one that is too large.
func (f File) copyTo(out io.Writer, limit int64) (int64, error) {
	var in io.Reader = bytes.NewReader(f.Data)
	if f.Path != "" {
		if info, err := os.Stat(f.Path); err != nil || !paths.IsFile(info) {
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

// checked is an archive whose hash somebody has vouched for.
type checked struct {
	path  string
	vouch Vouch
	// version is "" for an archive of which we know only the hash.
	version string
}

// Browsers add " (1)" to the name of a second download.
var versionInName = regexp.MustCompile(`aoci_([^_]+)_[a-z]+_[a-z0-9]+`)

// download fetches the archive of a version, from the mirror first if there is one.
func (m *Manager) download(ctx context.Context, o Options, supplied sums) (checked, error) {
	hash, vouch, err := m.expectedHash(ctx, o, supplied)
	if err != nil {
		return checked{}, err
	}
	addresses, err := m.archiveURLs(o.Version)
	if err != nil {
		return checked{}, err
	}
	want := download.Want{
		SHA256: hash, Path: m.store.Path("downloads", "aoci", hash), Limit: archive.MaxSize,
		Step: i18n.M("progress.aoci_download", "version", o.Version),
	}
	var first error
	for _, want.URL = range addresses {
		err := m.client().File(ctx, want)
		if code := fault.Code(err); !strings.HasPrefix(code, "download_") {
			return checked{path: want.Path, vouch: vouch, version: o.Version}, err
		}
		slog.Warn("aoci was not downloaded", "cause", fault.Code(err), "host", fault.From(err).Args["host"])
		// The first failure says most, but "not found" may only mean that the mirror has the other layout.
		if first == nil || fault.Code(first) == "download_not_found" {
			first = err
		}
	}
	return checked{}, first
}

// expectedHash takes the hash of a version's archive from our table, the person, or the trusted origin.
func (m *Manager) expectedHash(ctx context.Context, o Options, supplied sums) (string, Vouch, error) {
	name := ownAsset(o.Version)
	hash, vouch := o.SHA256, VouchSupplied
	if hash == "" && supplied != nil {
		if hash = supplied[name]; hash == "" {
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
		return hash, vouch, nil
	}
	progress.Step(ctx, "progress.aoci_sums")
	table, err := fetchSums(ctx, m.client(), o.Version)
	if err == nil && table[name] == "" {
		err = fault.New("sums_no_line", "name", name)
	}
	return table[name], VouchVerified, err
}

// accept checks an archive from the person. It works on a copy, which cannot change after the check.
func (m *Manager) accept(ctx context.Context, o Options, supplied sums, work string) (checked, error) {
	result := checked{path: filepath.Join(work, "archive")}
	copied, err := os.Create(result.path)
	if err != nil {
		return result, err
	}
	size, err := o.Archive.copyTo(copied, archive.MaxSize)
	if err = errors.Join(err, copied.Close()); err != nil {
		return result, err
	}
	if size > archive.MaxSize {
		return result, fault.New("archive_too_large")
	}
	actual, err := digest.File(result.path)
	if err != nil {
		return result, err
	}
	name := identify(o.Archive, actual, supplied, pinnedSums())
	if match := versionInName.FindStringSubmatch(name); match != nil {
		if !strings.HasPrefix(ownAsset(match[1]), match[0]+".") {
			return result, fault.New("archive_other_system", "name", name, "wanted", ownAsset(match[1]))
		}
		if o.Version == "" {
			o.Version = match[1]
		}
	}
	if result.version = o.Version; o.Version == "" {
		o.Version = Pinned
	}
	if err := checkVersion(o.Version); err != nil {
		return result, err
	}
	var expected string
	if expected, result.vouch, err = m.expectedHash(ctx, o, supplied); err == nil && expected != actual {
		err = fault.New("archive_mismatch", "name", name)
	}
	return result, err
}

// identify names an archive by its hash if a table knows it, because files get renamed on the way.
func identify(file File, hash string, tables ...sums) string {
	given := file.Name
	if file.Path != "" {
		given = filepath.Base(file.Path)
	}
	known := given
	for _, table := range tables {
		for _, name := range table.archives() {
			if table[name] != hash {
				continue
			}
			if known = name; name == ownAsset(archiveName.FindStringSubmatch(name)[1]) {
				return name
			}
		}
	}
	return known
}

func suppliedSums(file File) (sums, error) {
	if !file.given() {
		return nil, nil
	}
	var data bytes.Buffer
	if _, err := file.copyTo(&data, maxSumsSize); err != nil {
		return nil, err
	}
	return parseSums(data.Bytes())
}
