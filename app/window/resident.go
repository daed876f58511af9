package window

import (
	"context"
	"sync"
	"time"

	"aocitray/app/api/apiclient"
	"aocitray/backend/fault"
	"aocitray/backend/platform/proc"
	"aocitray/backend/platform/self"
	"aocitray/backend/store"
)

const (
	// An antivirus program can hold up the first start of a program for a long time.
	startPatience = time.Minute
	quitPoll      = 500 * time.Millisecond
)

// resident is the process behind the page.
type resident struct {
	store *store.Store
	// find starts it if need be. That waits for first use, because "wails build" runs Main too.
	find func() (apiclient.Address, error)
}

func newResident(s *store.Store) *resident {
	r := &resident{store: s}
	r.find = sync.OnceValues(r.reach)
	return r
}

func (r *resident) answers() (apiclient.Address, bool) {
	address, found := apiclient.Find(r.store)
	return address, found && address.Call(context.Background(), "app.ping", struct{}{}, nil) == nil
}

func (r *resident) reach() (apiclient.Address, error) {
	if address, ok := r.answers(); ok {
		return address, nil
	}
	cmd := proc.Command(self.Resident(), "open", "--background")
	err := cmd.Start()
	if err != nil {
		return apiclient.Address{}, fault.Wrap(err, "resident_wont_start", "path", self.Resident())
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	for deadline := time.Now().Add(startPatience); err == nil && time.Now().Before(deadline); {
		if address, ok := r.answers(); ok {
			return address, nil
		}
		select {
		case err = <-exited:
		case <-time.After(10 * time.Millisecond):
		}
	}
	return apiclient.Address{}, fault.Wrap(err, "resident_wont_start", "path", self.Resident())
}

// waitForQuit returns true when the resident has gone, and false at once if there never was one.
func (r *resident) waitForQuit() bool {
	ours, err := r.find()
	if err != nil {
		return false
	}
	for {
		if address, found := apiclient.Find(r.store); !found || address != ours {
			return true
		}
		time.Sleep(quitPoll)
	}
}
