package author_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/git"
	"aocitray/backend/git/gittest"
)

var (
	seeds          = flag.Uint64("seeds", 1, "how many random histories to try")
	replayedLength = flag.Int("commits", 200, "how many commits BenchmarkHistory replays")
)

// witness is a model that names the file's bytes in each entry, and counts what it is sent.
type witness struct {
	r *rig

	mu sync.Mutex
	// indexed holds each content that an earlier job had an entry for, and named each with its file's name.
	indexed, named map[string]bool
	// sources and carried count the files that came with and without their text. sourcesAgain and
	// carriedAgain count those that were indexed, or named, before.
	sources, sourcesAgain, carried, carriedAgain int
}

func newWitness(r *rig) *witness {
	w := &witness{r: r, indexed: map[string]bool{}, named: map[string]bool{}}
	r.use(writing(w.entry))
	return w
}

func (w *witness) contentOf(file string) string {
	data, _ := os.ReadFile(filepath.Join(w.r.project.Root, file))
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.ReplaceAll(string(data), "\r\n", "\n"))))
}

func (w *witness) entry(file dshtest.File) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	content, name := w.contentOf(file.Path), path.Base(file.Path)
	isCarried := strings.Contains(file.Text, "```\n(") && strings.Contains(file.Text, ".)\n```")
	if isCarried {
		w.carried++
	} else {
		w.sources++
	}
	if isCarried && w.named[name+content] {
		w.carriedAgain++
	}
	if !isCarried && w.indexed[content] {
		w.sourcesAgain++
	}
	return fmt.Sprintf("%s[CG5T]: F:Describes %s | R:- | A:- | S:-", name, content)
}

// update runs a job, and holds every entry against its file. It returns the number written.
func (w *witness) update() int {
	result := w.r.mustRun()
	for file, entry := range w.r.entries() {
		content := w.contentOf(file)
		require.Contains(w.r.t, entry, "F:Describes "+content, file)
		w.indexed[content], w.named[path.Base(file)+content] = true, true
	}
	return result.Written
}

// team does at random what people do to a repository.
type team struct {
	*rig
	random   *rand.Rand
	branches []string
	counter  int
}

func pick(random *rand.Rand, from []string) string { return from[random.IntN(len(from))] }

func (m *team) fresh(format string) string {
	m.counter++
	return fmt.Sprintf(format, m.counter)
}

func (m *team) anyFile() string { return pick(m.random, strings.Fields(m.git("ls-files", "src"))) }

func (m *team) change(file string, edit func(text string) string) {
	m.write(file, edit(gittest.Read(m.t, m.project.Root, file)))
}

func (m *team) edit() {
	m.change(m.anyFile(), func(text string) string { return text + m.fresh("// edit %d\n") })
}

func (m *team) indent() {
	m.change(m.anyFile(), func(text string) string { return strings.ReplaceAll(text, "// ", " // ") })
}

func (m *team) moveFile() {
	file := m.anyFile()
	m.move(file, m.fresh("src/folder%d/")+path.Base(file))
}

func (m *team) rename() { m.move(m.anyFile(), m.fresh("src/name%d.go")) }

func (m *team) revert() {
	m.git("restore", "--staged", "--worktree", "--source", pick(m.random, strings.Fields(m.git("rev-list", "--all"))), "src")
}

func (m *team) branch() {
	m.branches = append(m.branches, m.fresh("branch%d"))
	m.git("switch", "-qc", m.branches[len(m.branches)-1])
	m.edit()
}

func (m *team) switchBranch() {
	m.git("switch", "-q", pick(m.random, m.branches))
	m.edit()
}

// merge keeps our index, as a person does who does not care to resolve it.
func (m *team) merge() {
	merge := exec.Command("git", "merge", "--no-commit", "--no-ff", "-Xtheirs", pick(m.random, m.branches))
	merge.Dir = m.project.Root
	_ = merge.Run() // Files that both sides moved stay in conflict, and are committed as they are.
	m.git("checkout", "HEAD", "--", aoci.CodeFile, aoci.BaselineFile)
	m.commit()
}

func TestNoHistoryPaysTwiceOrGetsAnEntryForOtherBytes(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			files := map[string]string{}
			for _, name := range []string{"src/a/index.go", "src/b/index.go", "src/main.go"} {
				files[name] = numberedLines(5, name)
			}
			m := &team{rig: unindexed(t, files), random: rand.New(rand.NewPCG(seed, 14))}
			w := newWitness(m.rig)
			w.update()
			m.commit()
			m.branches = []string{strings.TrimSpace(m.git("branch", "--show-current"))}
			deeds := []func(){m.edit, m.indent, m.moveFile, m.rename, m.revert, m.revert, m.branch, m.branch, m.switchBranch, m.switchBranch, m.merge, m.merge}
			for _, next := range m.random.Perm(len(deeds)) {
				deeds[next]()
				w.update()
				if m.random.IntN(5) == 0 {
					// The index's changes are thrown away, and only the source is committed.
					m.git("checkout", "HEAD", "--", aoci.CodeFile, aoci.BaselineFile)
				}
				m.commit()
				require.Zero(t, w.sourcesAgain+w.carriedAgain)
			}
		})
	}
}

// BenchmarkHistory replays the last commits of the repository at AOCI_TRAY_BENCH_HISTORY in the order of
// their dates, so that the work tree jumps between its branches, and updates the index after each.
func BenchmarkHistory(b *testing.B) {
	origin := os.Getenv("AOCI_TRAY_BENCH_HISTORY")
	if origin == "" {
		b.Skip("set AOCI_TRAY_BENCH_HISTORY to a Git repository")
	}
	commits := strings.Fields(gittest.Git(b, origin, "rev-list", "--date-order", "--reverse", fmt.Sprint("-n", *replayedLength), "HEAD"))
	for b.Loop() {
		root := filepath.Join(b.TempDir(), "replay")
		gittest.Git(b, origin, "clone", "-q", "--shared", "--no-checkout", ".", root)
		// The index is not tracked, so only the source follows the history.
		checkOut := func(commit string) {
			_, err := git.Repo{Root: root}.Run(b.Context(), "restore", "--staged", "--worktree", "--source", commit, "--", ".")
			if err != nil {
				// A partial copy may lack its largest files. Git restores the others all the same.
				require.ErrorContains(b, err, "unable to read sha1 file")
			}
		}
		checkOut(commits[0])
		program := aocitest.Program(b)
		require.NoError(b, program.In(root).Init(b.Context(), "en-US"))
		// As attaching does, so that edits to tests wait for no review.
		require.NoError(b, program.In(root).MakeTestEditsInformational(b.Context()))
		require.NoError(b, program.In(root).Scan(b.Context()))
		w := newWitness(newRig(b, program, root))
		w.update()
		w.sources, w.carried = 0, 0

		written := 0
		for _, commit := range commits[1:] {
			checkOut(commit)
			written += w.update()
		}
		b.ReportMetric(float64(written), "entries-needed")
		b.ReportMetric(float64(w.carried), "sent-without-source")
		b.ReportMetric(float64(w.sourcesAgain+w.carriedAgain), "sent-again")
		b.ReportMetric(float64(w.sources+w.carried)/float64(max(written, 1)), "asked/needed")
	}
}
