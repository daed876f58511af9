package author_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/author"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
	"aocitray/backend/machinetest/traytest"
	"aocitray/backend/platform/proc"
	"aocitray/backend/source"
	"aocitray/backend/store"
)

// repositoriesVariable lists the folders to measure, as PATH does. The default is a part of Go's own sources.
const repositoriesVariable = "AOCI_TRAY_BENCH_REPOSITORIES"

// writingTime is how long a model takes for a text, at 50 tokens a second.
func writingTime(bytes int) time.Duration { return time.Duration(bytes) * time.Second / 4 / 50 }

// usualEntry is about as long as published entries are.
func usualEntry(file string) string {
	return fmt.Sprintf("%s[CG5T]: F:%s%x | R:- | A:%s | S:%s", path.Base(file),
		strings.Repeat("does this ", 12), time.Now().UnixNano(), strings.Repeat("Offered", 18), strings.Repeat("mind ", 12))
}

// BenchmarkJob builds an index and updates it, with a job and with the copied prompt in a DSH agent.
// The targets: a first build 10 times sooner, from at most 1.25 times the source's bytes; an update
// in one request with a tenth of the agent's uncached bytes; an estimate within 10%.
func BenchmarkJob(b *testing.B) {
	folders := filepath.SplitList(os.Getenv(repositoriesVariable))
	if len(folders) == 0 {
		folders = []string{filepath.Join(goSources(b), "cmd", "compile")}
	}
	for _, folder := range folders {
		b.Run(filepath.Base(folder), func(b *testing.B) {
			tray := dshtest.NewTray(b)
			dshtest.OnPath(b)
			files := textFilesIn(b, folder, 1<<30)
			root := gittest.New(b, "ours", files)
			preview := traytest.JSON[struct{ Cost author.Cost }](tray, 0, "attach", root, "--dry-run")
			ours, theirs := tray.Attach(root), tray.Attach(gittest.New(b, "agents", files))

			plan := traytest.JSON[author.Plan](tray, 2, "update-index", ours.Slug)
			assert.Equal(b, preview.Cost, plan.Cost)
			sourceBytes := 0
			for _, file := range plan.Files {
				sourceBytes += len(gittest.Read(b, root, file))
			}
			job, agent := runJob(b, tray, ours), runAgent(b, tray, theirs)
			b.ReportMetric(float64(len(plan.Files)), "files")
			b.ReportMetric(job.took.Seconds(), "build-s")
			b.ReportMetric(agent.took.Seconds(), "agent-build-s")
			b.ReportMetric(agent.took.Seconds()/job.took.Seconds(), "times-sooner")
			b.ReportMetric(float64(job.sent)/float64(sourceBytes), "sent/source")
			b.ReportMetric(float64(agent.sent)/float64(sourceBytes), "agent-sent/source")
			b.ReportMetric(float64(plan.Cost.Bytes)/float64(job.sent), "estimate/sent")

			for _, p := range []store.Project{ours, theirs} {
				commitTenEdits(b, p.Root, plan.Files)
			}
			job, agent = runJob(b, tray, ours), runAgent(b, tray, theirs)
			b.ReportMetric(float64(job.requests), "update-requests")
			b.ReportMetric(float64(job.sent), "update-bytes")
			b.ReportMetric(float64(job.sent)/float64(agent.uncached), "update/agent-uncached")
			b.ReportMetric(agent.took.Seconds()/job.took.Seconds(), "update-times-sooner")
		})
	}
}

// traffic is measured on the wire, with its JSON escapes.
type traffic struct {
	took                     time.Duration
	requests, sent, uncached int
}

func runJob(b *testing.B, tray dshtest.Tray, p store.Project) (spent traffic) {
	server := dshtest.NewModel(b, func(request dshtest.Request) dshtest.Step {
		answer := dshtest.Answer(request.Files(), func(file dshtest.File) string { return usualEntry(file.Path) })
		time.Sleep(writingTime(len(answer)))
		return dshtest.Say(answer)
	})
	began := time.Now()
	run := traytest.JSON[store.Run](tray, 0, "update-index", p.Slug, "--yes")
	spent.took = time.Since(began)
	require.EqualValues(b, "aligned", run.State)
	for _, request := range server.Requests(dshtest.Packet) {
		spent.requests++
		spent.sent += len(request.Body)
	}
	return spent
}

// runAgent adds the model's time up instead of sleeping it: an agent's requests follow one another.
func runAgent(b *testing.B, tray dshtest.Tray, p store.Project) (spent traffic) {
	plan := traytest.JSON[author.Plan](tray, 2, "update-index", p.Slug)
	next := bestAgent(p.Slug, plan.Status.Entries > 0)
	previous := 0
	dshtest.NewModel(b, func(request dshtest.Request) dshtest.Step {
		step := next(request)
		written, _ := json.Marshal(append(step.MoreArgs, step.Args))
		spent.took += writingTime(len(written))
		spent.sent += len(request.Body)
		// Each request repeats the one before, unless the conversation was shortened.
		if len(request.Body) < previous {
			previous = 0
		}
		spent.uncached += len(request.Body) - previous
		previous = len(request.Body)
		return step
	})
	began := time.Now()
	dshtest.Headless(b, p.Root, plan.Prompt)
	spent.took += time.Since(began)
	require.Contains(b, tray.Run("check", p.Slug, "--json").Stdout, `"aligned"`)
	return spent
}

var nextCursor = regexp.MustCompile(`"next_cursor":"([^"]+)"`)

// bestAgent wastes nothing: it reads the rules, the index if there is one, and each file once,
// a whole batch in one step. It never thinks.
func bestAgent(slug string, hasIndex bool) dshtest.Script {
	const prefix = "mcp__aoci-tray__"
	call := func(tool string, arguments map[string]any) dshtest.Step {
		arguments["project"] = slug
		return dshtest.Call(prefix+tool, arguments)
	}
	var batch aocitest.Maintenance
	var last string
	step := func(r dshtest.Request) dshtest.Step {
		said := r.LastResult().Text
		switch cursor := nextCursor.FindStringSubmatch(said); {
		case last == "":
			return call("aoci_rules", map[string]any{})
		case last == "aoci_rules" && hasIndex:
			return call("aoci_overview", map[string]any{})
		case last == "aoci_overview" && cursor != nil:
			return call("aoci_overview", map[string]any{"cursor": cursor[1]})
		case last == "read":
			return call("aoci_update_entry", batch.Update(func(c aocitest.Candidate) string { return usualEntry(c.Path) }))
		case last != "aoci_maintain":
			return call("aoci_maintain", map[string]any{})
		}
		batch, _ = aocitest.ParseMaintenance(said)
		if len(batch.Candidates) == 0 {
			return dshtest.Say("done")
		}
		var reads []any
		for _, candidate := range batch.Candidates {
			reads = append(reads, map[string]any{"file_path": candidate.Path})
		}
		return dshtest.Step{Tool: "read", Args: reads[0], MoreArgs: reads[1:]}
	}
	return func(r dshtest.Request) dshtest.Step {
		next := step(r)
		last = strings.TrimPrefix(next.Tool, prefix)
		return next
	}
}

func commitTenEdits(b *testing.B, root string, files []string) {
	gittest.Commit(b, root, "Add the index")
	for i := range 10 {
		file := files[(2*i+1)*len(files)/20]
		lines := strings.SplitAfter(gittest.Read(b, root, file), "\n")
		lines[len(lines)/2] += "a small edit, of about the length of a line of code\n"
		gittest.Write(b, root, file, strings.Join(lines, ""))
	}
	gittest.Commit(b, root, "Edit ten files")
}

// BenchmarkJobGrowth builds 350 and 3,500 files with the stand-in aoci and a model that answers at once.
// The target: our own processor time and memory grow at most ten times.
func BenchmarkJobGrowth(b *testing.B) {
	b.Setenv("AOCI_BIN", "")
	all := textFilesIn(b, goSources(b), 3500)
	var seconds, mebibytes [2]float64
	for i, keepEvery := range []int{10, 1} {
		files, n := map[string]string{}, 0
		for _, name := range slices.Sorted(maps.Keys(all)) {
			n++
			if n%keepEvery == 0 {
				files[name] = all[name]
			}
		}
		tray := dshtest.NewTray(b)
		dshtest.OnPath(b)
		dshtest.NewModel(b, dshtest.Writer)
		p := tray.Attach(gittest.New(b, "large", files))
		job := proc.Command(tray.Program, "update-index", p.Slug, "--yes")
		require.NoError(b, job.Start())
		// A process that has ended keeps its times until it is waited for, and holds no memory.
		for held := 1.0; held > 0; time.Sleep(10 * time.Millisecond) {
			held = machinetest.PSS(job.Process.Pid)
			mebibytes[i] = max(mebibytes[i], held)
		}
		own, _ := machinetest.CPU(job.Process.Pid)
		require.NoError(b, job.Wait())
		seconds[i] = own.Seconds()
		b.ReportMetric(seconds[i], fmt.Sprintf("%d-files-s", len(files)))
		b.ReportMetric(mebibytes[i], fmt.Sprintf("%d-files-MiB", len(files)))
	}
	b.ReportMetric(seconds[1]/seconds[0], "time-growth")
	b.ReportMetric(mebibytes[1]/mebibytes[0], "memory-growth")
}

func goSources(b *testing.B) string {
	result, err := proc.Run(b.Context(), proc.Spec{Path: "go", Args: []string{"env", "GOROOT"}})
	require.NoError(b, err)
	return filepath.Join(strings.TrimSpace(string(result.Stdout)), "src")
}

// unfit matches what aoci 0.1.0-rc5 will not take, and tests, which no aoci indexes.
var unfit = regexp.MustCompile(`[\[\] ]|(^|/)(\.env[^/]*|vendor|build|dist|coverage|target|tmp|testdata|\.git)(/|$)|\.(log|pem|bak|key)$|_test\.go$`)

// textFilesIn reads at most limit of a folder's files, leaving out those that would stop an old aoci.
func textFilesIn(b *testing.B, folder string, limit int) map[string]string {
	files := map[string]string{}
	require.NoError(b, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || unfit.MatchString(name) || len(files) == limit {
			return err
		}
		content, err := os.ReadFile(filepath.Join(folder, name))
		if file, withheld := source.Decode(name, content); withheld == nil && !file.NoEntry {
			files[name] = string(content)
		}
		return err
	}))
	return files
}
