// Package model borrows the model that a person has set up in DSH.
//
// Start runs DSH's headless profile with no agent, and with one plugin of ours, the relay. We
// write requests to its input, it hands them to DSH's model service, and it prints the answers.
// The model gets text and returns text: it has no tools, and no conversation is stored. The key
// stays in DSH. Closing the relay's input ends DSH, so it cannot outlive us.
package model

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/platform/proc"
)

const (
	// Profile is the DSH profile that lends its model.
	Profile = "headless"

	startPatience = 2 * time.Minute
	exitPatience  = 15 * time.Second
	// DSH leaves at once when its input closes. One that does not is killed: it writes nothing.
	leavingTime = 3 * time.Second
)

// Options say which DSH to start.
type Options struct {
	// Home is the DSH home whose account is used.
	Home string
	// DisabledRows are the rows that would start somebody's MCP server.
	DisabledRows []string
	// DisabledPlugins are the plugins of any such rows that have no id.
	DisabledPlugins []string
	// Scratch is a folder of ours. DSH works in a new folder inside it, far from any project's .env.
	Scratch string
	// Wanted is the model that the person chose for jobs. Without one, DSH's own choice is used.
	Wanted Choice
}

// Relay is a running DSH. It takes any number of requests at once.
type Relay struct {
	// Account is whose quota the requests spend.
	Account Account

	dir  string
	kill context.CancelFunc
	// ended is closed once DSH has gone, and exitReason then says why.
	ended      chan struct{}
	exitReason error

	inputMu sync.Mutex
	input   io.WriteCloser

	listenersMu sync.Mutex
	lastID      int
	listeners   map[int]listener
}

// event is one line from the relay.
type event struct {
	Ready  *setup        `json:"ready"`
	ID     int           `json:"id"`
	Text   string        `json:"text"`
	Usage  wireUsage     `json:"usage"`
	Finish *finish       `json:"finish"`
	Offers []ListedModel `json:"offers"`
}

// Start starts DSH and learns its account. It sends the model nothing.
func Start(ctx context.Context, options Options) (*Relay, error) {
	saved := savedChoice(options.Home)
	relay, found, err := start(ctx, options, saved)
	if err != nil {
		return nil, err
	}
	if options.Wanted.Model != "" {
		found.Choice, saved = options.Wanted, Choice{}
	}
	relay.Account, err = found.account(saved)
	if options.Wanted.Model != "" && !slices.Contains(found.Providers, found.Provider) {
		err = fault.New("job_chosen_model_gone", "model", found.Model, "provider", found.Provider)
	}
	if err != nil {
		relay.abort()
		return nil, err
	}
	return relay, nil
}

// start returns a DSH that is ready, and what it says of its set-up.
func start(ctx context.Context, options Options, saved Choice) (*Relay, setup, error) {
	relay := &Relay{
		dir:       filepath.Join(options.Scratch, rand.Text()),
		ended:     make(chan struct{}),
		listeners: map[int]listener{},
	}
	ready, err := relay.launch(options, saved)
	if err != nil {
		_ = os.RemoveAll(relay.dir)
		return nil, setup{}, err
	}
	first, err := relay.next(ctx, ready, startPatience)
	if err == nil && len(first.Ready.Providers) == 0 {
		err = relay.awaitExit(ctx)
	}
	if err != nil {
		relay.abort()
		return nil, setup{}, err
	}
	return relay, *first.Ready, nil
}

// next waits for one of the events, unless DSH ends or stays silent.
func (r *Relay) next(ctx context.Context, events <-chan event, patience time.Duration) (event, error) {
	select {
	case e := <-events:
		return e, nil
	case <-r.ended:
		return event{}, r.exitReason
	case <-time.After(patience):
		return event{}, fault.New("job_silent", "minutes", int(patience.Minutes()))
	case <-ctx.Done():
		return event{}, ctx.Err()
	}
}

// awaitExit follows a DSH that names no provider. One that fails to start takes its services down
// first, and says why as it ends.
func (r *Relay) awaitExit(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, exitPatience)
	defer cancel()
	_, err := r.next(ctx, nil, startPatience)
	if errors.Is(err, context.DeadlineExceeded) {
		return fault.New("job_account_unknown")
	}
	return err
}

func (r *Relay) launch(options Options, saved Choice) (<-chan event, error) {
	launcher, err := findLauncher()
	if err != nil {
		return nil, err
	}
	marker := "aoci-tray-" + rand.Text() + " "
	overlay, err := writeOverlay(r.dir, marker, saved, options.DisabledRows)
	if err != nil {
		return nil, err
	}
	cmd := command(launcher, overlay)
	cmd.Dir = r.dir
	cmd.Env = append(cmd.Environ(), "DSH_HOME="+options.Home)
	if len(options.DisabledPlugins) > 0 {
		variable, err := nodeOptions(r.dir, options.DisabledPlugins)
		if err != nil {
			return nil, err
		}
		cmd.Env = append(cmd.Env, variable)
	}
	r.input, err = cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, outputEnd := io.Pipe()
	var stderr tail
	cmd.Stdout, cmd.Stderr = outputEnd, &stderr

	life, kill := context.WithCancel(context.Background())
	r.kill = kill
	go func() {
		_, err := proc.RunTree(life, cmd, false)
		r.exitReason = explainExit(err, string(stderr))
		_ = outputEnd.Close()
	}()
	ready := make(chan event, 1)
	go func() {
		defer close(r.ended)
		r.readEvents(output, marker, ready)
	}()
	return ready, nil
}

// readEvents hands each event to whoever waits for it, until DSH has ended.
func (r *Relay) readEvents(output io.Reader, marker string, ready chan<- event) {
	lines := bufio.NewReader(output)
	for {
		line, err := lines.ReadString('\n')
		if err != nil {
			return
		}
		text, isOurs := strings.CutPrefix(line, marker)
		var e event
		if !isOurs || json.Unmarshal([]byte(text), &e) != nil {
			continue
		}
		if e.Ready == nil {
			r.deliver(e)
		} else if len(ready) == 0 {
			ready <- e
		}
	}
}

func (r *Relay) abort() {
	r.kill()
	r.Close()
}

// Close ends DSH, and with it the requests in flight.
func (r *Relay) Close() {
	defer r.kill()
	_ = r.input.Close()
	select {
	case <-r.ended:
	case <-time.After(leavingTime):
		r.kill()
		<-r.ended
	}
	_ = os.RemoveAll(r.dir)
}
