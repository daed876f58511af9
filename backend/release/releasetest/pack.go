package releasetest

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"io"
	"io/fs"
	"strings"
)

// Entry is a file in an archive, or with Link a symbolic link. Its name may be as wrong as a test likes.
type Entry struct {
	Name string
	Data []byte
	Link string
}

// Pack makes a zip if the name ends in ".zip", else a tar.gz. Writing to memory cannot fail.
func Pack(name string, entries ...Entry) []byte {
	var out bytes.Buffer
	if strings.HasSuffix(name, ".zip") {
		packZip(&out, entries)
	} else {
		packTar(&out, entries)
	}
	return out.Bytes()
}

func packZip(out io.Writer, entries []Entry) {
	archive := zip.NewWriter(out)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	for _, entry := range entries {
		header := &zip.FileHeader{Name: entry.Name, Method: zip.Deflate}
		header.SetMode(0o755)
		if entry.Link != "" {
			header.SetMode(fs.ModeSymlink | 0o777)
			entry.Data = []byte(entry.Link)
		}
		file, _ := archive.CreateHeader(header)
		_, _ = file.Write(entry.Data)
	}
	_ = archive.Close()
}

func packTar(out io.Writer, entries []Entry) {
	zipped, _ := gzip.NewWriterLevel(out, gzip.BestSpeed)
	archive := tar.NewWriter(zipped)
	for _, entry := range entries {
		header := &tar.Header{Name: entry.Name, Mode: 0o755, Size: int64(len(entry.Data))}
		if entry.Link != "" {
			header.Typeflag, header.Linkname = tar.TypeSymlink, entry.Link
		}
		_ = archive.WriteHeader(header)
		_, _ = archive.Write(entry.Data)
	}
	_ = archive.Close()
	_ = zipped.Close()
}
