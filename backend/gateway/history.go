package gateway

import (
	"cmp"
	"encoding/json"
	"log/slog"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"aocitray/backend/aoci"
	"aocitray/backend/i18n"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// history turns the writes that pass through into runs and fresh states. The batches of one
// build make one run and one check. Its steps run in the background, in order.
// A run is noted on disk before the agent gets its answer, because DSH may kill us right after.
type history struct {
	options Options

	mu     sync.Mutex
	closed bool
	// last is closed when everything queued so far is done.
	last chan struct{}
	// open has the updates by slug. Only queued steps touch it.
	open map[string]*update
}

// update is an index update that may not be over yet.
type update struct {
	project store.Project
	run     store.Run
	saved   *store.OpenRun
	// unfinished is true while aoci has more batches for the agent.
	unfinished bool
	// quiet ends the update when it fires.
	quiet *time.Timer
}

// outcome is what aoci says of a write.
type outcome struct {
	Status    string `json:"status"`
	Applied   int    `json:"applied"`
	Remaining int    `json:"remaining"`
	Aligned   bool   `json:"aligned"`
	Receipt   struct {
		Entries int `json:"scope_object_count"`
	} `json:"cognition_receipt"`
	removed int
}

// outcomeOf reads aoci's answer to a write. A removal is answered in prose, as is an update of an
// index in the Legacy layout.
func outcomeOf(result *mcp.CallToolResult) (said outcome, inProse bool) {
	err := json.Unmarshal([]byte(aoci.Text(result)), &said)
	return said, err != nil
}

func newHistory(options Options) *history {
	h := &history{options: options, last: make(chan struct{}), open: map[string]*update{}}
	close(h.last)
	h.queue(func() {
		if err := options.Store.RecoverRuns(); err != nil {
			slog.Warn("could not record an earlier gateway's updates", "error", err)
		}
	})
	return h
}

// queue runs a step after all earlier ones. The channel is closed when it is done.
func (h *history) queue(step func()) <-chan struct{} {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return h.last
	}
	before, done := h.last, make(chan struct{})
	h.last = done
	go func() {
		defer close(done)
		<-before
		step()
	}()
	return done
}

// note takes in the answer to a write, and returns once that is on disk.
func (h *history) note(request Request, result *mcp.CallToolResult, began time.Time) {
	if result.IsError {
		return
	}
	project := request.Project
	said, inProse := outcomeOf(result)
	<-h.queue(func() {
		switch request.Tool {
		case aoci.RemoveTool:
			h.add(project, outcome{removed: 1}, began)
		case aoci.UpdateTool:
			if inProse {
				said.Applied = 1
			}
			if said.Status == "applied" {
				said.removed = removalsIn(request)
			}
			if said.Applied+said.removed > 0 {
				h.add(project, said, began)
				h.queue(func() { h.remember(project) })
			}
		case aoci.MaintainTool:
			// aoci settles changes of formatting by itself, so drift may have gone with no entry written.
			status, _ := h.options.Store.Status(project.Slug)
			if said.Aligned && status.State == state.Drifted {
				h.add(project, outcome{}, began)
			}
		}
	})
}

// removalsIn counts the entries that an update removes, as it can from aoci 0.2 on.
func removalsIn(update Request) int {
	var removals []json.RawMessage
	_ = json.Unmarshal(update.Arguments["removals"], &removals)
	return len(removals)
}

// checkSoon has a project checked because a write ended without an answer.
func (h *history) checkSoon(project store.Project) {
	h.queue(func() { h.add(project, outcome{}, time.Now()) })
}

// add counts a write towards its project's update, which is over once no write has come for a while.
func (h *history) add(project store.Project, said outcome, began time.Time) {
	// The history and the state are the main folder's.
	if project.InWorktree() {
		return
	}
	u := h.open[project.Slug]
	if u == nil {
		u = &update{project: project, run: store.NewRun(project.Slug, store.RunUpdate, store.TriggerAgent)}
		u.run.StartedAt = began
		u.saved = h.options.Store.OpenRun(u.run.ID)
		h.open[project.Slug] = u
	} else {
		u.quiet.Stop()
	}
	u.run.Written += said.Applied
	u.run.Removed += said.removed
	u.run.DurationMS = time.Since(u.run.StartedAt).Milliseconds()
	if said.Applied+said.removed > 0 {
		if err := u.saved.Save(u.run); err != nil {
			slog.Warn("could not note an index update", "project", project.Slug, "error", err)
		}
	}
	u.unfinished = said.Remaining > 0
	wait := h.options.Timing.Settle
	if u.unfinished {
		wait = h.options.Timing.BetweenBatches
	}
	u.quiet = time.AfterFunc(wait, func() { h.queue(func() { h.finish(u) }) })
	if said.Applied > 0 {
		h.advance(project, said)
	}
}

// advance moves the count of a first build. The state stays: a verdict comes only from a check.
func (h *history) advance(project store.Project, said outcome) {
	stored, _ := h.options.Store.Status(project.Slug)
	if stored.Next != state.ActionBuildIndex {
		return
	}
	err := h.options.Store.UpdateStatus(project.Slug, func(status *state.Status) {
		if status.Next == state.ActionBuildIndex {
			countEntries(status, said)
		}
	})
	if err != nil {
		slog.Warn("could not save the progress of an index", "project", project.Slug, "error", err)
	}
}

func countEntries(status *state.Status, said outcome) {
	entries := cmp.Or(said.Receipt.Entries, status.Entries+said.Applied)
	status.Entries = min(entries, status.Files)
	status.Summary = i18n.M("summary.needs_index", "entries", status.Entries, "files", status.Files)
}

// Checking says that the caller is about to check a project, so an open update needs no check of
// ours. The caller must call failed if its check comes to nothing.
func (g *Gateway) Checking(project store.Project) (failed func()) {
	h := g.history
	wasDue := false
	h.queue(func() {
		if u := h.open[project.Slug]; u != nil && !project.InWorktree() {
			wasDue = true
			h.record(u)
		}
	})
	return func() {
		h.queue(func() {
			if wasDue {
				h.add(project, outcome{}, time.Now())
			}
		})
	}
}

// finish records an update, unless that has happened, and has its project checked.
func (h *history) finish(u *update) {
	if h.open[u.project.Slug] != u {
		return
	}
	h.record(u)
	moreToCome := u.unfinished && h.options.OneCall
	if !moreToCome && h.options.Refresh != nil {
		h.options.Refresh(u.project)
	}
}

func (h *history) record(u *update) {
	delete(h.open, u.project.Slug)
	u.quiet.Stop()
	if u.run.Written+u.run.Removed > 0 {
		if err := u.saved.Finish(u.run); err != nil {
			slog.Warn("could not record an index update", "project", u.project.Slug, "error", err)
		}
	}
}

func (h *history) flush() {
	h.queue(func() {
		for _, u := range h.open {
			h.finish(u)
		}
	})
}

func (h *history) close() {
	h.flush()
	<-h.queue(func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.closed = true
	})
}
