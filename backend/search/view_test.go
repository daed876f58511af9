package search

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/git"
	"aocitray/backend/git/gittest"
	"aocitray/backend/progress"
	"aocitray/backend/source"
)

// settle searches until a look at the disk finds nothing too fresh to trust.
func (s searcher) settle() {
	require.Eventually(s.t, func() bool {
		s.find("anything")
		_, reliable := s.pool.open[s.dir()].digestOfScan()
		return reliable
	}, time.Minute, 10*time.Millisecond)
}

func (s searcher) segments() []string {
	found, err := filepath.Glob(filepath.Join(s.dir(), "*"+segmentType))
	require.NoError(s.t, err)
	return found
}

func TestAQueryTwoSecondsAfterAnEditSeesIt(t *testing.T) {
	s := start(t, map[string]string{"a.go": "// apple\n"})
	s.settle()
	gittest.Write(t, s.root, "a.go", "// melon\n")
	time.Sleep(2 * time.Second)
	answer, err := s.pool.search(t.Context(), s.store, Question{Root: s.root, Query: "melon"})
	require.NoError(t, err)
	assert.Len(t, answer.Results, 1)
}

func TestEveryKindOfChangeIsNoticedWithoutRestart(t *testing.T) {
	s := start(t, map[string]string{"a.go": "// apple\n", "b.go": "// apple\n", "logs/.gitignore": "*.txt\n"})
	at := func(name string) string { return filepath.Join(s.root, name) }
	write := func(name, text string) { gittest.Write(t, s.root, name, text) }
	require.NoError(t, os.MkdirAll(at("empty/deep"), 0o755))
	home, _ := os.UserHomeDir()
	for _, step := range []struct {
		name, want string
		do         func()
	}{
		{"an edit of the same size", "b.go", func() { write("a.go", "// melon\n") }},
		{"a file in an empty folder", "b.go empty/deep/c.go", func() { write("empty/deep/c.go", "apple"); write("logs/x.txt", "apple") }},
		{"a renamed folder", "b.go full/deep/c.go", func() { require.NoError(t, os.Rename(at("empty"), at("full"))) }},
		{"a file that becomes a folder", "b.go/d.go full/deep/c.go", func() { require.NoError(t, os.Remove(at("b.go"))); write("b.go/d.go", "apple") }},
		{"a new ignore file", "b.go/d.go", func() { write("full/.gitignore", "c.go\n") }},
		{"an edited ignore file", "b.go/d.go logs/x.txt", func() { write("logs/.gitignore", "*.tmp\n") }},
		{"the repository's excludes", "logs/x.txt", func() { write(".git/info/exclude", "d.go\n") }},
		{"the user's excludes", "", func() { gittest.Write(t, home, ".config/git/ignore", "x.txt\n") }},
		{"adding an ignored file", "logs/x.txt", func() { gittest.Git(t, s.root, "add", "--force", "logs/x.txt") }},
	} {
		s.settle()
		step.do()
		assert.ElementsMatch(t, strings.Fields(step.want), s.paths("apple"), step.name)
	}
}

// heldFiles fails to read, as Windows does while another program holds a file.
type heldFiles struct{ scanner }

func (heldFiles) Read(string) (source.File, error) { return source.File{}, errors.New("in use") }

func TestAFileThatCouldNotBeReadIsTriedAgain(t *testing.T) {
	s := start(t, map[string]string{"a.go": "// apple\n"})
	s.settle()
	v := s.pool.open[s.dir()]
	free := v.scanner
	v.scanner = heldFiles{free}
	gittest.Write(t, s.root, "a.go", "// melon\n")
	s.settle()
	v.scanner = free
	assert.Equal(t, []string{"a.go"}, s.paths("melon"))
}

func TestOddNamesAreJudgedAsNames(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such names")
	}
	s := start(t, map[string]string{".gitignore": "*.gen\n"})
	s.settle()
	names := []string{":(odd.go", "-n.go", "a*[b].go", "new\nline.go"}
	for _, name := range names {
		gittest.Write(t, s.root, name, "apple")
		gittest.Write(t, s.root, name+".gen", "apple")
	}
	assert.ElementsMatch(t, names, s.paths("apple"))
}

func TestOnlyWhatChangedIsReadAgain(t *testing.T) {
	s := start(t, shop())
	s.settle()
	before := s.segments()
	s.another().find("proxy")
	assert.Equal(t, before, s.segments(), "a new process uses the index as it is")
	gittest.Write(t, s.root, "README.md", "melon\n")
	s.settle()
	added := slices.DeleteFunc(s.segments(), func(path string) bool { return slices.Contains(before, path) })
	require.Len(t, added, 1)
	segment, err := loadSegment(added[0])
	require.NoError(t, err)
	assert.Less(t, len(segment.Files), len(shop())/2)
}

func TestUpdatedIndexesAnswerAsAFreshOneDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	s := start(t, shop())
	processes := []searcher{s, s.another()}
	words := strings.Fields("proxy invoice melon database 库存 order")
	for step := range 40 {
		name := fmt.Sprintf("src/d%d/f%d.go", random.IntN(3), random.IntN(8))
		if random.IntN(4) == 0 {
			_ = os.Remove(filepath.Join(s.root, name))
		} else {
			gittest.Write(t, s.root, name, strings.Repeat(words[random.IntN(len(words))]+" ", 1+random.IntN(3)))
		}
		if step%15 == 14 {
			gittest.Commit(t, s.root, "Change "+words[random.IntN(len(words))])
		}
		got := processes[random.IntN(2)].find(strings.Join(words, " "))
		if step%8 == 7 {
			fresh := s.another()
			data := *s.store
			data.Dir = t.TempDir()
			fresh.store = &data
			require.Equal(t, fresh.find(strings.Join(words, " ")), got, "step %d", step)
		}
	}
	assert.LessOrEqual(t, len(s.segments()), 6)
}

func TestADamagedIndexIsRebuilt(t *testing.T) {
	s := start(t, shop())
	s.settle()
	want := s.find("proxy timeout")
	random := rand.New(rand.NewPCG(1, 2))
	for name, damage := range map[string]func([]byte) []byte{
		"emptied": func([]byte) []byte { return nil },
		"zeroed":  func(data []byte) []byte { return make([]byte, len(data)) },
		"cut":     func(data []byte) []byte { return data[:len(data)*3/4] },
		"flipped": func(data []byte) []byte {
			for range len(data) / 100 {
				data[len(data)/2+random.IntN(len(data)/2)] ^= 1
			}
			return data
		},
	} {
		for _, process := range []searcher{s, s.another()} {
			for _, path := range append(s.segments(), filepath.Join(s.dir(), "history")) {
				data, err := os.ReadFile(path)
				require.NoError(t, err)
				require.NoError(t, os.WriteFile(path, damage(data), 0o600))
			}
			assert.Equal(t, want, process.find("proxy timeout"), name)
		}
	}
	require.NoError(t, os.RemoveAll(s.store.Dir))
	assert.Equal(t, want, s.find("proxy timeout"))
}

func TestProcessesShareAnIndexWhileFilesChange(t *testing.T) {
	s := start(t, shop())
	var group sync.WaitGroup
	for writer := range 4 {
		process := s.another()
		group.Go(func() {
			for round := range 8 {
				name := fmt.Sprintf("w%d/r%d.go", writer, round)
				gittest.Write(t, s.root, name, "melon")
				assert.Contains(t, process.paths("melon"), name)
			}
		})
	}
	group.Wait()
	assert.Len(t, s.paths("melon"), 32)
}

func TestACancelledSearchLeavesNothingWrong(t *testing.T) {
	s := start(t, shop())
	s.settle()
	gittest.Write(t, s.root, "README.md", "melon\n")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	x := s.pool.open[s.dir()]
	x.scannedAt = time.Time{}
	_, err := x.lookUp(ctx, nil)
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, []string{"README.md"}, s.paths("melon"))
}

func TestALargeIndexGoesOnFromWhereItWasCancelled(t *testing.T) {
	s := start(t, nil)
	for i := range maxSegmentFiles + 10 {
		gittest.Write(t, s.root, fmt.Sprintf("d%d/f%d.go", i%50, i), "apple")
	}
	time.Sleep(2 * time.Second) // Until no stamp is unsettled.
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := s.pool.search(progress.Listen(ctx, func(update progress.Update) {
		if update.Done > 0 {
			cancel()
		}
	}), s.store, Question{Root: s.root, Query: "apple"})
	require.ErrorIs(t, err, context.Canceled)
	kept := s.segments()
	require.Len(t, kept, 1)
	assert.Len(t, s.another().paths("apple"), MaxLimit)
	assert.Len(t, s.segments(), 2)
	assert.FileExists(t, kept[0])
}

func TestAnIdleProcessHoldsNoIndex(t *testing.T) {
	s := start(t, shop())
	s.find("proxy")
	freed := make(chan struct{})
	runtime.AddCleanup(s.pool.open[s.dir()], func(freed chan struct{}) { close(freed) }, freed)
	_, err := s.pool.search(t.Context(), s.store, Question{Root: s.root, Query: "proxy", Keep: time.Millisecond})
	require.NoError(t, err)
	select {
	case <-freed:
	case <-time.After(time.Minute):
		t.Fatal("the index is still in memory")
	}
	runtime.KeepAlive(s.pool)
}

func TestUnusedAndForgottenIndexesGo(t *testing.T) {
	old := start(t, gittest.Sample())
	used := old.another()
	used.root = gittest.New(t, "used", gittest.Sample())
	require.NoError(t, Forget(old.store, old.root))
	for _, s := range []searcher{old, used} {
		s.find("sample")
	}
	for _, s := range []searcher{old, used} {
		require.NoError(t, os.Chtimes(s.dir(), time.Time{}, time.Now().Add(-keepUnused-time.Hour)))
	}
	used.another().find("sample")
	assert.NoDirExists(t, old.dir())

	old.find("sample")
	require.NoError(t, os.RemoveAll(old.root))
	require.NoError(t, Forget(old.store, old.root))
	assert.NoDirExists(t, old.dir())
	assert.DirExists(t, used.dir())
}

func TestAPartialCloneIsSearchedWithoutFetching(t *testing.T) {
	s := start(t, gittest.Sample())
	gittest.Write(t, s.root, "src/c.go", "melon")
	gittest.Commit(t, s.root, "More")
	gittest.Git(t, s.root, "config", "uploadpack.allowFilter", "true")
	origin := s.root
	s.root = t.TempDir()
	gittest.Git(t, origin, "clone", "--quiet", "--no-local", "--filter=tree:0", ".", s.root)
	objects := func() string {
		out, _ := git.Repo{Root: s.root}.Run(t.Context(), "count-objects", "-v")
		return string(out)
	}
	before := objects()
	assert.Equal(t, []string{"src/c.go"}, s.paths("melon"))
	assert.Equal(t, before, objects())
}
