package mcpserver

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/proc"
	"aocitray/backend/store"
)

// BenchmarkSearch asks the built gateway, over its standard streams, and ripgrep for the same
// words. The targets, at 8,000 files: a first index within 5 s, and twice ripgrep's speed.
// At 50,000 files, a growth of 1 means as fast as the tree, and the target is no more.
func BenchmarkSearch(b *testing.B) {
	machinetest.NeedPrograms(b, "rg")
	queries := []string{"parse certificate chain", "scheduler preempts goroutine", "http redirect cookie header", "escape template attribute", "round decimal overflow"}
	perFile := map[string]float64{}
	for _, files := range []int{8_000, 50_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			report := func(name, unit string, value float64) {
				b.ReportMetric(value, name+"-"+unit)
				if small, measured := perFile[name]; measured {
					b.ReportMetric(value/float64(files)/small, name+"-growth")
				}
				perFile[name] = value / float64(files)
			}
			program := build(b, aocitest.StandIn(b))
			root := largeRepository(b, files)
			require.NoError(b, program.Store.Projects.Update(func(p *store.Projects) {
				p.Items = []store.Project{{Slug: "large", Root: root}}
			}))
			gateway := proc.Command(program.Program, "mcp")
			session, err := aoci.Connect(b.Context(), aoci.NewClient(nil), gateway)
			require.NoError(b, err)
			defer session.Stop(context.Background())
			ask := func(query string) (milliseconds float64, found []string) {
				start := time.Now()
				text := aocitest.CallTool(b, session, "repo_search", map[string]any{"project": "large", "query": query})
				milliseconds, found = time.Since(start).Seconds()*1000, foundPaths(b, text)
				require.NotEmpty(b, found)
				return milliseconds, found
			}
			first, _ := ask(queries[0])
			report("first-index", "s", first/1000)

			var paused, warm, ripgrep []float64
			for _, query := range slices.Repeat(queries, 3) {
				// After a pause, a query looks at every file's stamp first.
				time.Sleep(1200 * time.Millisecond)
				afterPause, _ := ask(query)
				atOnce, _ := ask(query)
				paused, warm, ripgrep = append(paused, afterPause), append(warm, atOnce), append(ripgrep, timeRipgrep(b, root, query))
			}
			report("warm", "ms", middleOf(warm))
			report("after-pause", "ms", middleOf(paused))
			b.ReportMetric(middleOf(ripgrep), "ripgrep-ms")
			b.ReportMetric(middleOf(ripgrep)/middleOf(warm), "warm-x-ripgrep")
			b.ReportMetric(middleOf(ripgrep)/middleOf(paused), "after-pause-x-ripgrep")
			assert.LessOrEqual(b, 2*middleOf(warm), middleOf(ripgrep))
			assert.LessOrEqual(b, first/float64(files), 5000.0/8000, "five seconds for 8,000 files")

			gittest.Write(b, root, "new.go", "// zeppelin\n")
			time.Sleep(1200 * time.Millisecond)
			edited, found := ask("zeppelin")
			require.Contains(b, found, "new.go")
			report("after-edit", "ms", edited)
			if status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", gateway.Process.Pid)); err == nil {
				_, peak, _ := strings.Cut(string(status), "VmHWM:")
				var kibibytes float64
				_, err := fmt.Sscan(peak, &kibibytes)
				require.NoError(b, err)
				report("peak-memory", "MiB", kibibytes/1024)
			}
		})
	}
}

// timeRipgrep gives it its cheapest task, which is to name the files that have any of the words.
func timeRipgrep(b *testing.B, root, query string) float64 {
	args := []string{"--no-config", "--ignore-case", "--fixed-strings", "--files-with-matches"}
	for word := range strings.FieldsSeq(query) {
		args = append(args, "-e", word)
	}
	start := time.Now()
	require.NoError(b, proc.Command("rg", append(args, root)...).Run())
	return time.Since(start).Seconds() * 1000
}

func middleOf(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// largeRepository holds Go's own sources of up to 64 KiB, repeated as needed, and 4,000 commits.
func largeRepository(b *testing.B, files int) string {
	goroot, err := proc.Command("go", "env", "GOROOT").Output()
	require.NoError(b, err)
	sources := os.DirFS(filepath.Join(strings.TrimSpace(string(goroot)), "src"))
	var script bytes.Buffer
	var names []string
	require.NoError(b, fs.WalkDir(sources, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(name, ".go") {
			return err
		}
		text, err := fs.ReadFile(sources, name)
		if len(text) <= 64<<10 {
			names = append(names, name)
			fmt.Fprintf(&script, "blob\nmark :%d\ndata %d\n%s\n", len(names), len(text), text)
		}
		return err
	}))
	commit := func(subject string) {
		fmt.Fprintf(&script, "commit refs/heads/large\ncommitter Test <test@example.invalid> 1 +0000\ndata %d\n%s\n", len(subject), subject)
	}
	put := func(file, content int) {
		fmt.Fprintf(&script, "M 644 :%d copy%d/%s\n", content%len(names)+1, file/len(names), names[file%len(names)])
	}
	// Each later commit gives one file its own content, in place of its neighbour's.
	const commits = 4000
	step := files / commits
	commit("Start")
	for file := range files {
		if file%step == 0 && file/step < commits {
			put(file, file+1)
		} else {
			put(file, file)
		}
	}
	for i := range commits {
		commit("Mend " + names[i*step%len(names)])
		put(i*step, i*step)
	}
	root := gittest.New(b, "large", nil)
	_, err = git.Repo{Root: root}.Feed(b.Context(), script.Bytes(), "-c", "core.compression=1", "fast-import", "--quiet")
	require.NoError(b, err)
	gittest.Git(b, root, "checkout", "--quiet", "large")
	return root
}
