package author

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"aocitray/backend/dsh/model"
	"aocitray/backend/fault"
	"aocitray/backend/index/memory"
	"aocitray/backend/platform/wait"
)

const (
	// A subject that an answer leaves out is asked for this often in all.
	mostAsks = 3
	// Until the first entry arrives, requests go one at a time. This many without one end the job.
	mostFruitless = 3
	// Later, this many in a row show that the fault lies with no one file.
	mostFruitlessLater = 32
	// A file is not cut shorter than this for a model that finds it too long.
	leastByteLimit = 2 << 10
)

// request is a packet on its way to the model, and what came back.
type request struct {
	packet packet
	// asks counts the earlier answers that left these subjects out, and retries the failures to get one.
	asks, retries int
	// wait is the pause before it is sent.
	wait time.Duration
	// earlierCuts counts the pace's cuts before it was sent. oneAtATime is true if the pace was down to one.
	earlierCuts int
	oneAtATime  bool

	unanswered packet
	err        error
}

func (r *request) broughtEntries() bool { return len(r.unanswered) < len(r.packet) }

// writer has the model draft entries, many packets at once. One goroutine makes all its decisions;
// the others only wait for answers.
type writer struct {
	job     *job
	work    *work
	model   Model
	opening string

	queue []request
	// ending is why no more is sent. The requests in flight are paid for, so they may finish.
	ending    error
	fruitless int
}

// draft has the model write the subjects' entries. Those that it will not write become obstacles.
func (j *job) draft(ctx context.Context, w *work, opening string, subjects []*subject) error {
	if len(subjects) == 0 {
		return nil
	}
	running, err := j.agreedModel()
	if err != nil {
		return err
	}
	j.tally.expect(subjects)
	wr := &writer{job: j, work: w, model: running, opening: opening}
	for _, p := range pack(subjects) {
		wr.queue = append(wr.queue, request{packet: p})
	}
	finished := make(chan request)
	inFlight := 0
	for {
		for wr.ending == nil && len(wr.queue) > 0 && inFlight < j.pace.now {
			if wr.sendNext(ctx, finished) {
				inFlight++
			}
		}
		if inFlight == 0 {
			return wr.ending
		}
		j.post(ctx)
		wr.followUp(<-finished)
		inFlight--
	}
}

// sendNext starts the next request, unless that would spend more than the person agreed to.
func (wr *writer) sendNext(ctx context.Context, finished chan<- request) (sent bool) {
	next := wr.queue[0]
	wr.queue = wr.queue[1:]
	question := model.Request{System: wr.opening, User: next.packet.message(wr.work.project)}
	expected := model.Usage{
		Input:  int64(len(question.System)+len(question.User)) / bytesPerToken,
		Output: int64(len(next.packet)) * tokensPerEntry,
	}
	if wr.job.tally.record().Tokens+expected.Input+expected.Output > wr.job.consent.allowance() {
		wr.ending = fault.New("job_over_estimate")
		return false
	}
	// Counted now, so that the cap and the record of a killed job include what is in flight.
	wr.job.tally.correct(model.Usage{}, expected)
	next.earlierCuts, next.oneAtATime = wr.job.pace.cuts, wr.job.pace.now == 1
	go func() {
		used, isKnown := wr.ask(ctx, &next, question)
		if isKnown {
			wr.job.tally.correct(expected, used)
		}
		finished <- next
	}()
	return true
}

// ask sends one request, and saves each entry as it arrives. What it used is not known if it was
// cut off, or if the provider reports nothing.
func (wr *writer) ask(ctx context.Context, r *request, question model.Request) (used model.Usage, isKnown bool) {
	if err := wr.awaitTurn(ctx, r.wait); err != nil {
		r.unanswered, r.err = r.packet, err
		return model.Usage{}, true
	}
	reply := newAnswer(r.packet)
	var unsaved error
	used, err := wr.model.Ask(ctx, question, func(lines string) {
		unsaved = cmp.Or(unsaved, wr.save(reply.read(lines)))
	})
	if err == nil {
		unsaved = cmp.Or(unsaved, wr.save(reply.remainder()))
	}
	r.unanswered, r.err = reply.unanswered(), cmp.Or(unsaved, err)

	// A request that is refused outright costs nothing.
	_, wasRefused := errors.AsType[*model.Failure](err)
	return used, used != (model.Usage{}) || wasRefused && !r.broughtEntries()
}

// awaitTurn waits out a request's pause, and then says whether it may still be sent.
func (wr *writer) awaitTurn(ctx context.Context, pause time.Duration) error {
	if err := wait.For(ctx, pause); err != nil {
		return err
	}
	return cmp.Or(wr.job.refuseNewlyPrivate(ctx), ctx.Err())
}

func (wr *writer) save(entries map[*subject]string) error {
	var fresh []memory.Record
	for s, entry := range entries {
		one := memory.Record{
			Path: s.path, Content: s.draftKey(), Entry: entry,
			Model: wr.job.consent.Choice.Model, Shape: shapeOf(s.text), Absent: wr.work.absentNames(entry), Diffs: s.diffsInARow,
		}
		// Another model starts with all its tries.
		if s.refused != nil && s.refused.Model == one.Model {
			one.Refusals = s.refused.Refusals
		}
		fresh = append(fresh, one)
		wr.job.tally.drafted(s.path)
	}
	return wr.work.memory.Save(fresh...)
}

// followUp decides what follows a finished request.
func (wr *writer) followUp(r request) {
	if r.broughtEntries() {
		wr.job.pace.succeeded()
		wr.fruitless = 0
	}
	failure, isRefusal := errors.AsType[*model.Failure](r.err)
	switch {
	case r.err != nil && (!isRefusal || failure.Trouble == model.Lasting):
		wr.ending = cmp.Or(wr.ending, r.err)
	case len(r.unanswered) == 0:
	case r.err == nil:
		wr.askAgain(r)
	case failure.Trouble == model.Crowded || failure.Trouble == model.Passing:
		wr.retry(r, failure)
	default:
		wr.narrowDown(r, failure)
	}
}

// askAgain follows an answer that left subjects out.
func (wr *writer) askAgain(r request) {
	// An answer that got somewhere, such as one cut at the model's length limit, is no reason to give up.
	if r.broughtEntries() {
		wr.queue = append(wr.queue, request{packet: r.unanswered})
		return
	}
	wr.countFruitless(fault.New("job_no_progress"))
	switch {
	case len(r.packet) > 1:
		wr.halve(r.packet)
	case r.asks+1 < mostAsks:
		wr.queue = append(wr.queue, request{packet: r.packet, asks: r.asks + 1})
	default:
		wr.job.giveUp(leaveOut(r.packet[0].path, fault.New("job_no_answer")))
	}
}

// halve is how the one file that spoils a request is found.
func (wr *writer) halve(p packet) {
	wr.queue = append(wr.queue, request{packet: p[:len(p)/2]}, request{packet: p[len(p)/2:]})
}

func (wr *writer) retry(r request, failure *model.Failure) {
	again := request{packet: r.unanswered, asks: r.asks, retries: r.retries, wait: pause(r.retries, failure.RetryAfter)}
	if failure.Trouble == model.Crowded {
		wr.job.pace.slowDown(r.earlierCuts)
	}
	// A rate limit counts against a request only once going slower cannot help.
	if failure.Trouble != model.Crowded || r.oneAtATime {
		again.retries++
	}
	if again.retries > mostRetries {
		wr.ending = cmp.Or[error](wr.ending, failure)
		return
	}
	wr.queue = slices.Insert(wr.queue, 0, again)
}

// narrowDown follows a request that the provider will not take.
func (wr *writer) narrowDown(r request, failure *model.Failure) {
	if failure.Trouble != model.TooLong {
		wr.countFruitless(failure)
	}
	left := r.unanswered
	first := left[0]
	switch {
	case len(left) > 1:
		wr.halve(left)
	case failure.Trouble == model.TooLong && first.size() > leastByteLimit:
		first.byteLimit = first.size() / 2
		wr.queue = append(wr.queue, request{packet: left})
	default:
		wr.job.giveUp(leaveOut(first.path, fault.Wrap(errors.New(failure.Problem.Detail), "job_provider_refused")))
	}
}

func (wr *writer) countFruitless(cause error) {
	limit := mostFruitless
	if wr.job.pace.opened {
		limit = mostFruitlessLater
	}
	wr.fruitless++
	if wr.fruitless >= limit {
		wr.ending = cmp.Or(wr.ending, cause)
	}
}
