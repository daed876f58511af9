package engine

import (
	"context"
	"slices"
	"sync"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/progress"
)

// A download reports far more often than anybody can read.
const progressEvery = 100 * time.Millisecond

// Task is a long action that is under way in this process.
type Task struct {
	// ID is chosen by whoever starts the task.
	ID        string          `json:"id"`
	Operation string          `json:"operation"`
	Progress  progress.Update `json:"progress"`
	cancel    context.CancelFunc
	announced time.Time
}

// Tasks lets the window show and cancel long actions, also after it was closed and reopened.
type Tasks struct {
	changed  func()
	mu       sync.Mutex
	running  []*Task
	failures []TaskFailure
}

// TaskFailure is how a task ended after the window that had started it was closed.
type TaskFailure struct {
	ID        string       `json:"id"`
	Operation string       `json:"operation"`
	Problem   *fault.Error `json:"problem"`
}

// Begin lists a task until end is called. Progress reported on its context shows in the snapshot.
func (t *Tasks) Begin(ctx context.Context, id, operation string) (_ context.Context, end func()) {
	ctx, cancel := context.WithCancel(ctx)
	task := &Task{ID: id, Operation: operation, cancel: cancel}
	t.mu.Lock()
	t.running = append(t.running, task)
	t.forgetFailure(id)
	t.mu.Unlock()
	t.changed()

	ctx = progress.Listen(ctx, func(update progress.Update) { t.report(task, update) })
	return ctx, func() {
		cancel()
		t.mu.Lock()
		t.running = slices.DeleteFunc(t.running, func(other *Task) bool { return other == task })
		t.mu.Unlock()
		t.changed()
	}
}

// report stores a task's progress, and wakes the shells at a pace that people can read.
func (t *Tasks) report(task *Task, update progress.Update) {
	t.mu.Lock()
	defer t.mu.Unlock()
	newStep := update.Step.Key != task.Progress.Step.Key
	task.Progress = update
	if newStep || time.Since(task.announced) >= progressEvery {
		task.announced = time.Now()
		t.changed()
	}
}

// KeepFailure holds a failure for the next window, until the task is begun again or cancelled.
// Call it before the task's end.
func (t *Tasks) KeepFailure(failure TaskFailure) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.forgetFailure(failure.ID)
	t.failures = append(t.failures, failure)
}

// Failures returns those that no window has been told of, oldest first.
func (t *Tasks) Failures() []TaskFailure {
	t.mu.Lock()
	defer t.mu.Unlock()
	return append([]TaskFailure{}, t.failures...)
}

// forgetFailure is called with mu held.
func (t *Tasks) forgetFailure(id string) {
	t.failures = slices.DeleteFunc(t.failures, func(failure TaskFailure) bool { return failure.ID == id })
}

// Cancel asks the tasks with that id to stop, and drops a failure that was kept under it.
func (t *Tasks) Cancel(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.forgetFailure(id)
	for _, task := range t.running {
		if task.ID == id {
			task.cancel()
		}
	}
	t.changed()
}

// List returns the running tasks, oldest first.
func (t *Tasks) List() []Task {
	t.mu.Lock()
	defer t.mu.Unlock()
	list := make([]Task, len(t.running))
	for i, task := range t.running {
		list[i] = *task
	}
	return list
}
