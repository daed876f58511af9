package gateway

import (
	"context"
	"encoding/json"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/machinetest"
	"aocitray/backend/store"
)

const patience, glance = time.Minute, 10 * time.Millisecond

// rig is a gateway on the stand-in, whose faults and log these tests need.
type rig struct {
	*Gateway
	t         *testing.T
	store     *store.Store
	program   atomic.Pointer[aoci.Program]
	log       aocitest.Log
	refreshes atomic.Int32
}

type installation struct{ rig *rig }

func (i installation) Recorded() aoci.Program {
	program, _ := i.Program(context.Background())
	return program
}

func (i installation) Program(context.Context) (aoci.Program, error) {
	if _, err := i.rig.store.Settings.Read(); err != nil {
		return aoci.Program{}, err
	}
	return *i.rig.program.Load(), nil
}

func newRig(t *testing.T, change func(*Options)) *rig {
	r := &rig{t: t, store: store.Open(machinetest.Isolate(t).DataDir), log: aocitest.LogCalls(t)}
	r.program.Store(new(aocitest.StandIn(t)))
	options := Options{
		Store: r.store, Timing: DefaultTiming(), Refresh: func(store.Project) { r.refreshes.Add(1) },
		Aoci: installation{r},
	}
	options.Timing.Sweep, options.Timing.Settle = glance, glance
	if change != nil {
		change(&options)
	}
	r.Gateway = New(options)
	t.Cleanup(r.Close)
	return r
}

func (r *rig) attach(root string) store.Project {
	project := store.Project{Slug: filepath.Base(root), Root: root}
	require.NoError(r.t, r.store.Projects.Update(func(p *store.Projects) { p.Items = append(p.Items, project) }))
	r.t.Cleanup(func() {
		aocitest.SetFaults(r.t, root, aocitest.Faults{})
		r.Close()
	})
	return project
}

func (r *rig) indexed(name string) store.Project {
	root := aocitest.Indexed(r.t, aocitest.StandIn(r.t), name)
	r.log = aocitest.LogCalls(r.t)
	return r.attach(root)
}

func (r *rig) try(ctx context.Context, project store.Project, tool string, arguments map[string]any) (string, error) {
	request := Request{Project: project, Tool: tool}
	text, _ := json.Marshal(arguments)
	_ = json.Unmarshal(text, &request.Arguments)
	result, err := r.Call(ctx, request)
	if err != nil {
		return "", err
	}
	return aoci.Text(result), nil
}

func (r *rig) call(project store.Project, tool string, arguments map[string]any) string {
	r.t.Helper()
	text, err := r.try(r.t.Context(), project, tool, arguments)
	require.NoError(r.t, err)
	return text
}

// batch returns the arguments of the next aoci_update_entry, or nil.
func (r *rig) batch(project store.Project) map[string]any {
	maintenance, err := aocitest.ParseMaintenance(r.call(project, "aoci_maintain", nil))
	require.NoError(r.t, err)
	return maintenance.Update(aocitest.Placeholder)
}

// begin makes a call that the stand-in holds until release is called.
func (r *rig) begin(ctx context.Context, project store.Project, tool string, arguments map[string]any) (ended <-chan error, release func()) {
	aocitest.SetFaults(r.t, project.Root, aocitest.Faults{Hold: []string{tool}})
	before, done := len(r.log.Calls(tool)), make(chan error, 1)
	go func() {
		_, err := r.try(ctx, project, tool, arguments)
		done <- err
	}()
	r.until(func() bool { return len(r.log.Calls(tool)) > before })
	return done, func() { aocitest.SetFaults(r.t, project.Root, aocitest.Faults{}) }
}

func (r *rig) until(condition func() bool) {
	r.t.Helper()
	require.Eventually(r.t, condition, patience, glance)
}

// running sweeps, and returns the servers that are left.
func (r *rig) running() []*server {
	served, _ := r.Served()
	r.pool.sweep(served)
	r.pool.mu.Lock()
	defer r.pool.mu.Unlock()
	return append([]*server{}, r.pool.servers...)
}

func (r *rig) lastPID(step string) int {
	calls := r.log.Calls(step)
	return calls[len(calls)-1].PID
}

func (r *rig) runs(project store.Project) []store.Run {
	runs, _ := r.store.Runs(project.Slug)
	return runs
}
