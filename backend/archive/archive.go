// Package archive takes named files out of a zip or tar.gz that nobody has vouched for.
package archive

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"strings"

	"aocitray/backend/fault"
	"aocitray/backend/platform/crashpoint"
)

// Limits on any archive.
const (
	// MaxSize limits the archive itself, and MaxUnpacked all that is in it.
	MaxSize     = 100 << 20
	MaxUnpacked = 300 << 20
	maxEntries  = 1000
	// A zip's table of contents is held in memory.
	maxZipTable = 1 << 20
)

// Wanted gives each wanted file name its largest size.
type Wanted map[string]int64

// Extract writes the wanted files that it finds, at the top of the archive or one folder down, into
// dir. No path from the archive is ever used on disk, yet one that escapes condemns the archive.
func Extract(ctx context.Context, source string, wanted Wanted, dir string) error {
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer file.Close()
	x := extraction{ctx: ctx, wanted: wanted, dir: dir}
	var magic [2]byte
	_, _ = file.ReadAt(magic[:], 0)
	if string(magic[:]) == "PK" {
		err = x.zip(file)
	} else {
		err = x.tar(file)
	}
	_, onDisk := errors.AsType[*fs.PathError](err)
	_, named := errors.AsType[*fault.Error](err)
	if err == nil || named || onDisk || ctx.Err() != nil {
		return err
	}
	return fault.Wrap(err, "archive_damaged")
}

type extraction struct {
	ctx      context.Context
	wanted   Wanted
	dir      string
	entries  int
	unpacked int64
}

func (x *extraction) zip(file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	source := &limitedFile{file: file, left: maxZipTable}
	reader, err := zip.NewReader(source, info.Size())
	if err != nil {
		return err
	}
	source.left = math.MaxInt64
	for _, entry := range reader.File {
		size := int64(min(entry.UncompressedSize64, math.MaxInt64))
		if err := x.take(entry.Name, entry.Mode().IsRegular(), size, entry.Open); err != nil {
			return err
		}
	}
	return nil
}

func (x *extraction) tar(file *os.File) error {
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	// Headers can be chained without end, and have no size of their own to check.
	stream := &io.LimitedReader{R: unzipped, N: MaxUnpacked}
	for reader := tar.NewReader(stream); ; {
		header, err := reader.Next()
		switch {
		case stream.N == 0:
			return fault.New("archive_too_large")
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		open := func() (io.ReadCloser, error) { return io.NopCloser(reader), nil }
		if err := x.take(header.Name, header.Typeflag == tar.TypeReg, header.Size, open); err != nil {
			return err
		}
	}
}

// take judges an entry by its stated size, which both readers refuse to exceed.
func (x *extraction) take(name string, regular bool, size int64, open func() (io.ReadCloser, error)) error {
	if err := x.ctx.Err(); err != nil {
		return err
	}
	clean := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	limit, wanted := x.wanted[path.Base(clean)]
	wanted = wanted && strings.Count(clean, "/") <= 1
	x.entries++
	archiveTooLarge := x.entries > maxEntries || size < 0 || size > MaxUnpacked-x.unpacked
	fileTooLarge := wanted && size > limit
	if archiveTooLarge || fileTooLarge {
		return fault.New("archive_too_large")
	}
	x.unpacked += size
	unsafe := fault.New("archive_unsafe", "name", name[:min(len(name), 200)])
	if path.IsAbs(clean) || strings.HasPrefix(clean+"/", "../") || strings.Contains(clean, ":") {
		return unsafe
	}
	if !wanted || strings.HasSuffix(name, "/") {
		return nil
	}
	if !regular {
		return unsafe
	}
	content, err := open()
	if err != nil {
		return err
	}
	defer content.Close()
	target := filepath.Join(x.dir, path.Base(clean))
	if err := crashpoint.Reach("write " + target); err != nil {
		return err
	}
	out, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o755)
	if errors.Is(err, fs.ErrExist) {
		return unsafe
	}
	if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	return errors.Join(err, out.Close())
}

// limitedFile is a file of which only so much may be read.
type limitedFile struct {
	file *os.File
	left int64
}

func (r *limitedFile) ReadAt(buffer []byte, offset int64) (int, error) {
	r.left -= int64(len(buffer))
	if r.left < 0 {
		return 0, fault.New("archive_too_large")
	}
	if offset < 0 {
		return 0, zip.ErrFormat
	}
	return r.file.ReadAt(buffer, offset)
}
