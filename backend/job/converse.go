package job

import (
	"context"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

const (
	watchEvery = 250 * time.Millisecond
	// Longer than DSH waits for a silent model, or for one of our calls.
	silenceLimit = 30 * time.Minute
	// Once stopped, DSH leaves by itself unless it is waiting for the model.
	leavingTime = 3 * time.Second
)

// The overlay holds the real task. These words count only for a DSH that ignored it.
var placeholderTask = []string{"Reply", "with", "one", "word", "and", "call", "no", "tool"}

// converse runs DSH once. It returns only when DSH has ended and no write is in flight.
func (j *job) converse(ctx context.Context, status state.Status) (usage, error) {
	if err := j.stopped(ctx); err != nil {
		return usage{}, err
	}
	viaGateway, lang := j.project, j.Store.Lang()
	viaGateway.Entry = store.EntryShared
	task := Prompt(lang, viaGateway, status) + "\n\n" + lang.T("prompt.unattended")
	overlay, err := j.writeOverlay(ctx, j.work, j.project, j.consent.Choice, task, j.consent.Cost.allowance().Tokens-j.run.Tokens)
	if err == nil {
		err = atomicfile.Remove(j.work.usageFile())
	}
	if err != nil {
		return usage{}, err
	}

	// DSH's process tree holds an aoci, so it is never ended by the caller's context.
	life, kill := context.WithCancel(context.WithoutCancel(ctx))
	defer kill()
	ended := make(chan struct{})
	var complaint error
	go func() {
		defer close(ended)
		complaint = j.headless(life, j.launcher, j.work, overlay, placeholderTask...)
	}()
	reason := j.watch(ctx, ended)
	if reason != nil {
		_ = j.work.askToStop() // On a full disk, holding the lock below must do alone.
		j.post(ctx, j.work.usage())
	}
	j.work.betweenWrites(func() {
		select {
		case <-ended:
		case <-time.After(leavingTime):
			kill()
			<-ended
		}
	})
	used := j.work.usage()
	j.post(ctx, used)
	if reason != nil {
		return used, reason
	}
	return used, complaint
}

// watch posts progress until DSH ends, or there is a reason to end it.
func (j *job) watch(ctx context.Context, ended <-chan struct{}) error {
	ticker := time.NewTicker(watchEvery)
	defer ticker.Stop()
	// Ticks, not the clock: a computer that slept has not kept DSH waiting.
	var last usage
	var silence time.Duration
	for {
		select {
		case <-ended:
			return nil
		case <-ctx.Done():
			return fault.New("job_stopped")
		case <-ticker.C:
		}
		silence, j.elapsed = silence+watchEvery, j.elapsed+watchEvery
		if used := j.work.usage(); used != last {
			last, silence = used, 0
		}
		j.post(ctx, last)
		switch stopped := j.stopped(ctx); {
		case stopped != nil:
			return stopped
		case silence > silenceLimit:
			return fault.New("job_silent", "minutes", int(silenceLimit.Minutes()))
		case j.posted.Tokens == 0 && j.posted.Done > 0 && j.elapsed.Minutes() > float64(j.consent.Cost.allowance().Minutes):
			return fault.New("job_over_estimate") // Time has to stand in for tokens that are not reported.
		}
	}
}
