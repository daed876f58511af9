package mcpserver

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/engine"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/proc"
	"aocitray/backend/store"
)

// BenchmarkTenProjects compares the shared row with ten direct rows, one project in use.
func BenchmarkTenProjects(t *testing.B) {
	if !aocitest.Real() {
		t.Skip("needs AOCI_BIN: the stand-in's schemas and memory say nothing")
	}
	dshtest.Need(t)
	b := build(t, aocitest.Program(t))
	// The bridge would hide nine of the ten direct rows, and rows written by hand come without it.
	require.NoError(t, b.Store.Settings.Update(func(s *store.Settings) { s.DSH.Bridge = false }))
	var roots []string
	for i := range 10 {
		roots = append(roots, aocitest.Indexed(t, b.Aoci, fmt.Sprint("demo", i)))
	}
	b.enlist(store.EntryDirect, roots...)
	direct := b.converse(roots[0], dshtest.Call("mcp__aoci-demo0__aoci_overview", nil))
	b.enlist(store.EntryShared, roots...)
	// The tools that are listed only sometimes count too.
	require.NoError(t, b.Aoci.In(roots[9]).Do(t.Context(), "database", "source", "add", "--source-id", "primary", "--engine", "postgresql", "--database-name", "app"))
	b.Must("set", roots[9], "notes=private")
	b.Must("call", "--list") // As attaching does, this saves aoci's list.
	shared := b.converse(roots[0], dshtest.Call(inDSH+"aoci_overview", map[string]any{"project": roots[0]}))
	require.Equal(t, []int{90, 10}, []int{direct.tools, direct.processes})
	require.Equal(t, []int{9 + len(ownTools), 2}, []int{shared.tools, shared.processes})

	t.ReportMetric(0, "ns/op")
	t.ReportMetric(direct.schema, "direct-schema-B")
	t.ReportMetric(shared.schema, "shared-schema-B")
	t.ReportMetric(shared.schema/direct.schema, "schema-ratio")
	t.ReportMetric(direct.pssMiB, "direct-PSS-MiB")
	t.ReportMetric(shared.pssMiB, "shared-PSS-MiB")
	t.ReportMetric(shared.pssMiB/direct.pssMiB, "PSS-ratio")
	assert.LessOrEqual(t, shared.schema/direct.schema, 1.0/8)
	assert.LessOrEqual(t, shared.pssMiB/direct.pssMiB, 0.5)
}

// enlist makes these the attached projects and writes their rows, without attach's slow checks.
func (b *built) enlist(entry store.EntryMode, roots ...string) {
	require.NoError(b.T, b.Store.Projects.Update(func(p *store.Projects) {
		p.Items = nil
		for _, root := range roots {
			p.Items = append(p.Items, store.Project{Slug: filepath.Base(root), Root: root, Entry: entry})
		}
	}))
	rows := engine.New(b.Store).DSH
	rows.Self = b.Program
	report, err := rows.Sync(b.T.Context())
	require.NoError(b.T, err)
	require.Empty(b.T, report.Problems)
}

type cost struct {
	tools, processes int
	schema, pssMiB   float64
}

// converse has the real DSH make one call, and measures the servers while it waits for the model.
func (b *built) converse(root string, call dshtest.Step) (c cost) {
	model := dshtest.NewModel(b.T, func(r dshtest.Request) dshtest.Step {
		if r.Turn == 0 {
			return call
		}
		for _, pid := range machinetest.Descendants(os.Getpid()) {
			if command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)); strings.HasSuffix(string(command), "\x00mcp\x00") {
				c.processes, c.pssMiB = c.processes+1, c.pssMiB+machinetest.PSS(pid)
			}
		}
		return dshtest.Say("done")
	})
	dshtest.Headless(b.T, root, "Read the overview.")
	last := model.Last()
	require.Contains(b.T, last.LastResult().Text, "a.go[")
	c.tools, c.schema = len(last.ToolsWith("mcp__")), float64(last.SchemaBytes("mcp__"))
	return c
}

// BenchmarkAddedLatency makes the same calls in turn to aoci and through the gateway.
func BenchmarkAddedLatency(t *testing.B) {
	b := build(t, aocitest.Program(t))
	root := aocitest.Indexed(t, b.Aoci, "shop")
	b.enlist(store.EntryShared, root)
	ours := proc.Command(b.Program, "mcp")
	direct, shared := timedClient(t, b.Aoci.In(root).ServerCommand()), timedClient(t, ours)
	shared("aoci_rules", `"project":"shop"`)
	t.ReportMetric(0, "ns/op")
	// The rules are the largest answer that is quick to make, at 16 KB.
	for tool, arguments := range map[string]string{"aoci_rules": "", "aoci_search": `"keyword":"a.go"`} {
		var times [2][]float64
		const calls = 201
		cpuBefore := cpuMS(ours.Process.Pid)
		for range calls {
			times[0] = append(times[0], direct(tool, arguments))
			times[1] = append(times[1], shared(tool, strings.TrimSuffix(fmt.Sprintf(`"project":%q,%s`, root+"/src", arguments), ",")))
		}
		median := func(ms []float64) float64 { return slices.Sorted(slices.Values(ms))[len(ms)/2] }
		added := median(times[1]) - median(times[0])
		t.ReportMetric(median(times[0]), tool+"-direct-ms")
		t.ReportMetric(added, tool+"-added-ms")
		cpu := (cpuMS(ours.Process.Pid) - cpuBefore) / calls
		t.ReportMetric(cpu, tool+"-gateway-CPU-ms")
		assert.Less(t, added, 2.0, "%s: %.2f ms direct; the gateway used %.2f ms of CPU a call", tool, median(times[0]), cpu)
	}
}

// cpuMS is the processor time that a process has used. Unlike the clock, it means something on a busy machine.
func cpuMS(pid int) (total float64) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, path := range threads {
		var nanoseconds float64
		stat, _ := os.ReadFile(path)
		_, _ = fmt.Sscan(string(stat), &nanoseconds)
		total += nanoseconds / 1e6
	}
	return total
}

// timedClient speaks the protocol by hand, so that no client library's time is counted.
func timedClient(t testing.TB, cmd *exec.Cmd) func(tool, arguments string) (ms float64) {
	in, err := cmd.StdinPipe()
	require.NoError(t, err)
	pipe, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _, _ = in.Close(), cmd.Wait() })
	out, id := bufio.NewReaderSize(pipe, 1<<20), 0
	fmt.Fprintln(in, greeting)
	_, _ = out.ReadString('\n')
	fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return func(tool, arguments string) float64 {
		id++
		began := time.Now()
		fmt.Fprintf(in, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":{%s}}}`+"\n", id, tool, arguments)
		line, err := out.ReadString('\n')
		for err == nil && !strings.Contains(line, `"id":`) {
			line, err = out.ReadString('\n')
		}
		took := time.Since(began)
		require.NoError(t, err)
		require.True(t, strings.Contains(line, `"content"`) && !strings.Contains(line, `"isError"`), line)
		return took.Seconds() * 1000
	}
}
