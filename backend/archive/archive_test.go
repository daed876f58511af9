package archive_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/archive"
	"aocitray/backend/fault"
	"aocitray/backend/release/releasetest"
)

type entry = releasetest.Entry

const programLimit = 1 << 16

// extract returns the files that were written anywhere near the target folder, but the archive.
func extract(t *testing.T, data []byte) (map[string]string, error) {
	root := t.TempDir()
	source, dir := filepath.Join(root, "archive"), filepath.Join(root, "a", "out")
	require.NoError(t, os.MkdirAll(dir, 0o700))
	require.NoError(t, os.WriteFile(source, data, 0o600))
	err := archive.Extract(t.Context(), source, archive.Wanted{"program": programLimit, "LICENSE": 100}, dir)
	written := map[string]string{}
	require.NoError(t, filepath.WalkDir(root, func(path string, file os.DirEntry, err error) error {
		if err != nil || file.IsDir() || path == source {
			return err
		}
		require.True(t, file.Type().IsRegular(), path)
		name, _ := filepath.Rel(dir, path)
		content, err := os.ReadFile(path)
		written[name] = string(content)
		return err
	}))
	return written, err
}

func TestOnlyWantedFilesComeOut(t *testing.T) {
	for _, format := range []string{".zip", ".tar.gz"} {
		written, err := extract(t, releasetest.Pack(format,
			entry{Name: "README.md", Data: []byte("no")}, entry{Name: "a/b/LICENSE", Data: []byte("no")},
			entry{Name: "./LICENSE", Data: []byte("terms")}, entry{Name: "top/program", Data: []byte("code")}))
		require.NoError(t, err)
		assert.Equal(t, map[string]string{"LICENSE": "terms", "program": "code"}, written)
	}
}

func TestBadArchivesAreRefusedByCause(t *testing.T) {
	for _, format := range []string{".zip", ".tar.gz"} {
		for _, bad := range []entry{
			{Name: "../program"}, {Name: `..\evil`}, {Name: "a/../../evil"}, {Name: "/evil"}, {Name: `C:\evil`},
			{Name: "LICENSE:stream"}, {Name: "LICENSE", Link: "../archive"}, {Name: "again/program"},
		} {
			_, err := extract(t, releasetest.Pack(format, entry{Name: "program"}, bad))
			assert.Equal(t, "archive_unsafe", fault.Code(err), "%s %s", format, bad.Name)
		}
		whole := releasetest.Pack(format, entry{Name: "program", Data: bytes.Repeat([]byte("code"), 1000)})
		for _, damaged := range [][]byte{nil, []byte("<html>"), whole[:len(whole)/2]} {
			_, err := extract(t, damaged)
			assert.Equal(t, "archive_damaged", fault.Code(err), format)
		}
	}
}

func zeros(t *testing.T, mebibytes int) []byte {
	var member bytes.Buffer
	zipped := gzip.NewWriter(&member)
	_, _ = zipped.Write(make([]byte, 1<<20))
	require.NoError(t, zipped.Close())
	return bytes.Repeat(member.Bytes(), mebibytes)
}

func tarBomb(t *testing.T, name string) []byte {
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	require.NoError(t, tar.NewWriter(zipped).WriteHeader(&tar.Header{Name: name, Size: 4 << 30}))
	require.NoError(t, zipped.Close())
	return append(out.Bytes(), zeros(t, 4<<10)...)
}

// zipBomb holds 64 MiB, whatever size it states.
func zipBomb(t *testing.T, stated uint64) []byte {
	var out bytes.Buffer
	zipped := zip.NewWriter(&out)
	raw, err := zipped.CreateRaw(&zip.FileHeader{Name: "program", Method: zip.Deflate, UncompressedSize64: stated, CompressedSize64: 70 << 10})
	require.NoError(t, err)
	var deflated bytes.Buffer
	deflater, _ := flate.NewWriter(&deflated, flate.DefaultCompression)
	_, _ = deflater.Write(make([]byte, 64<<20))
	require.NoError(t, deflater.Close())
	_, _ = raw.Write(append(deflated.Bytes(), make([]byte, 70<<10)...)[:70<<10])
	require.NoError(t, zipped.Close())
	return out.Bytes()
}

func crowd(format string, count int) []byte {
	entries := make([]entry, count)
	for i := range entries {
		entries[i].Name = fmt.Sprint(i, "/")
	}
	return releasetest.Pack(format, entries...)
}

// The cap is on all memory ever allocated during the call, which is stricter than its peak.
func TestBombsAreRefusedWithinAMemoryCap(t *testing.T) {
	const memoryCap = 16 << 20
	for name, c := range map[string]struct {
		data []byte
		code string
	}{
		"4 GiB program in a tar":      {tarBomb(t, "program"), "archive_too_large"},
		"4 GiB of filler in a tar":    {tarBomb(t, "filler"), "archive_too_large"},
		"zip that states its size":    {zipBomb(t, 64<<20), "archive_too_large"},
		"zip that understates it":     {zipBomb(t, 100), "archive_damaged"},
		"zip with a size past 63 bit": {zipBomb(t, 1<<63+1), "archive_too_large"},
		"300,000 entries in a zip":    {crowd(".zip", 300_000), "archive_too_large"},
		"5,000 entries in a tar":      {crowd(".tar.gz", 5_000), "archive_too_large"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		written, err := extract(t, c.data)
		runtime.ReadMemStats(&after)
		assert.Equal(t, c.code, fault.Code(err), name)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(memoryCap), name)
		assert.LessOrEqual(t, len(written["program"]), programLimit, name)
		t.Logf("%s: %d KiB allocated", name, (after.TotalAlloc-before.TotalAlloc)>>10)
	}
}

func FuzzExtract(f *testing.F) {
	for _, format := range []string{".zip", ".tar.gz"} {
		f.Add(releasetest.Pack(format, entry{Name: "program", Data: []byte("code")}, entry{Name: "LICENSE", Link: "x"}), false)
		f.Add(releasetest.Pack(format, entry{Name: "top/program", Data: []byte("code")}, entry{Name: "../x"}), false)
	}
	var plain bytes.Buffer
	require.NoError(f, tar.NewWriter(&plain).WriteHeader(&tar.Header{Name: "program", PAXRecords: map[string]string{"comment": "x"}}))
	f.Add(plain.Bytes(), true)
	f.Fuzz(func(t *testing.T, data []byte, compress bool) {
		if compress { // Changes to a compressed stream would hardly ever reach the tar reader.
			var out bytes.Buffer
			zipped, _ := gzip.NewWriterLevel(&out, gzip.NoCompression)
			_, _ = zipped.Write(data)
			require.NoError(t, zipped.Close())
			data = out.Bytes()
		}
		written, err := extract(t, data)
		assert.Contains(t, []string{"", "archive_damaged", "archive_unsafe", "archive_too_large"}, fault.Code(err), err)
		for name, content := range written {
			assert.Contains(t, []string{"program", "LICENSE"}, name)
			assert.LessOrEqual(t, len(content), programLimit)
		}
	})
}
