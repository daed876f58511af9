package store

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"aocitray/backend/fault"
)

func saved(t *testing.T) (*Store, string) {
	s := Open(t.TempDir())
	require.NoError(t, s.Settings.Update(func(settings *Settings) { settings.Language = "zh" }))
	text, err := os.ReadFile(s.Settings.Path())
	require.NoError(t, err)
	return s, string(text)
}

func overwrite(t *testing.T, path, text string) {
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
}

func notices(t *testing.T, s *Store) (keys []string) {
	all, err := s.Notices.Read()
	require.NoError(t, err)
	for _, notice := range all.Items {
		keys = append(keys, notice.Message.Key)
	}
	return keys
}

func TestADamagedFileIsSetAsideAndRestoredWithANotice(t *testing.T) {
	for _, damage := range []string{"", strings.Repeat("\x00", 300), `{"format": 1, "langu`, `{"format": 1, "monitor": []}`, "null", "[]"} {
		s, whole := saved(t)
		overwrite(t, s.Settings.Path(), damage)
		settings, err := s.Settings.Read()
		require.NoError(t, err)
		assert.Equal(t, "zh", settings.Language, damage)
		assert.Equal(t, []string{"notice.data_restored"}, notices(t, s))
		restored, _ := os.ReadFile(s.Settings.Path())
		assert.Equal(t, whole, string(restored))
		aside, _ := filepath.Glob(s.Path("backups", "settings.json.damaged-*"))
		assert.Len(t, aside, 1)
	}
}

func TestLosingTheCopyTooIsSaidPlainly(t *testing.T) {
	s, _ := saved(t)
	overwrite(t, s.Settings.Path(), "")
	overwrite(t, s.Settings.copyPath(), "")
	settings, err := s.Settings.Read()
	require.NoError(t, err)
	assert.Equal(t, DefaultSettings(), settings)
	assert.Equal(t, []string{"notice.data_lost"}, notices(t, s))
}

func TestANewerFormatIsRefusedUntouched(t *testing.T) {
	s, _ := saved(t)
	const newer = `{"format": 2, "language": ["zh"]}`
	overwrite(t, s.Settings.Path(), newer)
	_, err := s.Settings.Read()
	assert.Equal(t, "data_newer", fault.Code(err))
	assert.Equal(t, "data_newer", fault.Code(s.Settings.Update(func(*Settings) {})))
	text, _ := os.ReadFile(s.Settings.Path())
	assert.Equal(t, newer, string(text))
}

func TestAFileAsNotepadSavesItReadsTheSame(t *testing.T) {
	s, clean := saved(t)
	want, _ := s.Settings.Read()
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	for _, text := range []string{"\ufeff" + strings.ReplaceAll(clean, "\n", " \r\n"), utf16, `{"language": "zh"}`} {
		overwrite(t, s.Settings.Path(), text)
		got, err := s.Settings.Read()
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	assert.Empty(t, notices(t, s))
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for i := range 24 {
		writers.Go(func() {
			s := Open(dir)
			assert.NoError(t, s.Record(Change{Kind: ChangeFile, Target: fmt.Sprint(i)}))
			assert.NoError(t, s.AppendRun(NewRun("a", RunCheck, TriggerPerson)))
		})
	}
	writers.Wait()
	changes, _ := Open(dir).Changes.Read()
	runs, _ := Open(dir).Runs("a")
	assert.Len(t, changes.Items, 24)
	assert.Len(t, runs, 24)
}

func TestALineCutShortSpoilsNoOther(t *testing.T) {
	s, _ := saved(t)
	overwrite(t, s.runsPath(), `{"id":"1","project":"a"}`+"\r\n"+`{"id":"2","project":"a","ki`)
	require.NoError(t, s.AppendRun(Run{ID: "3", Project: "a"}))
	runs, err := s.Runs("a")
	require.NoError(t, err)
	assert.Equal(t, []Run{{ID: "1", Project: "a"}, {ID: "3", Project: "a"}}, runs)
}

func TestAPathFindsItsProjectButNotPastANestedRepository(t *testing.T) {
	s, _ := saved(t)
	root, _ := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, os.MkdirAll(filepath.Join(root, "nested", ".git"), 0o755))
	require.NoError(t, s.Projects.Update(func(all *Projects) { all.Items = []Project{{Slug: "app", Root: root}} }))
	t.Chdir(root)
	for name, want := range map[string]string{
		"app": "app", ".": "app", filepath.Join(root, "not", "yet.go"): "app",
		"apq": "", "nested": "", root + "2": "",
	} {
		p, _ := s.Project(name)
		assert.Equal(t, want, p.Slug, name)
	}
}
