package model

import (
	"context"
	"encoding/json"
	"time"
)

// Longer than DSH itself waits for a silent provider, and than a model thinks.
const silenceLimit = 30 * time.Minute

// Request is all that the model sees.
type Request struct {
	System string `json:"system"`
	User   string `json:"user"`
}

// Usage counts tokens as the provider bills them.
type Usage struct {
	// Input leaves out Cached, which the provider had seen before and bills at a lower rate.
	Input, Cached, Output int64
}

type wireUsage struct {
	Input      int64 `json:"inputTokens"`
	CacheWrite int64 `json:"cacheWriteTokens"`
	CacheRead  int64 `json:"cacheReadTokens"`
	Output     int64 `json:"outputTokens"`
}

func (w wireUsage) usage() Usage {
	return Usage{Input: w.Input + w.CacheWrite, Cached: w.CacheRead, Output: w.Output}
}

// listener waits for the events of one request, until gone is closed.
type listener struct {
	events chan event
	gone   chan struct{}
}

// Ask sends one request, and passes the answer to heard in whole lines as they arrive. It retries
// nothing. The usage is zero when the provider reports none. A refusal is a *Failure.
func (r *Relay) Ask(ctx context.Context, request Request, heard func(lines string)) (Usage, error) {
	id, events, stopListening := r.listen()
	defer stopListening()
	// A DSH that has stopped reading must not keep us from noticing a cancel.
	go r.send(id, request)
	for {
		e, err := r.next(ctx, events, silenceLimit)
		if err != nil {
			return Usage{}, err
		}
		if e.Text != "" {
			heard(e.Text)
		}
		if e.Finish != nil {
			return e.Usage.usage(), e.Finish.err()
		}
	}
}

func (r *Relay) send(id int, request Request) {
	r.write(struct {
		ID int `json:"id"`
		Choice
		Request
	}{id, r.Account.Choice, request})
}

func (r *Relay) write(line any) {
	r.inputMu.Lock()
	defer r.inputMu.Unlock()
	// The encoder escapes U+2028, at which Node would split the line.
	// A write fails only once DSH has ended, which Ask hears of.
	_ = json.NewEncoder(r.input).Encode(line)
}

func (r *Relay) listen() (id int, events <-chan event, stop func()) {
	r.listenersMu.Lock()
	defer r.listenersMu.Unlock()
	r.lastID++
	id = r.lastID
	waiting := listener{events: make(chan event), gone: make(chan struct{})}
	r.listeners[id] = waiting
	return id, waiting.events, func() {
		r.listenersMu.Lock()
		defer r.listenersMu.Unlock()
		delete(r.listeners, id)
		close(waiting.gone)
	}
}

func (r *Relay) deliver(e event) {
	r.listenersMu.Lock()
	waiting, known := r.listeners[e.ID]
	r.listenersMu.Unlock()
	if !known {
		return
	}
	select {
	case waiting.events <- e:
	case <-waiting.gone:
	}
}
