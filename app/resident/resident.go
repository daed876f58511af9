// Package resident is the part of aoci-tray that stays: the API, the monitor and the upkeep.
// The tray icon is a view of it, and "serve" runs it without one.
package resident

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"aocitray/app/api"
	"aocitray/app/api/apiclient"
	"aocitray/backend/crash"
	"aocitray/backend/engine"
	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/platform/self"
	"aocitray/backend/progress"
	"aocitray/frontend"
)

const (
	startPatience = 10 * time.Second
	// Long enough for a cancelled job to finish the write it is in.
	stopPatience = time.Minute
)

// Resident is the one running per data folder. It is the engine's Shell.
type Resident struct {
	Engine   *engine.Engine
	Address  apiclient.Address
	lifetime context.Context
	quit     context.CancelFunc
	workers  sync.WaitGroup
	// release lets another process become the resident.
	release  func()
	launcher *launcher
}

// StartOrFind starts the resident, which runs until ctx ends or it is told to quit.
// If another process is the resident, it returns that one's address and nil.
// restart is the command that starts it again after a crash.
func StartOrFind(ctx context.Context, e *engine.Engine, restart ...string) (apiclient.Address, *Resident, error) {
	deadline := time.Now().Add(startPatience)
	for time.Now().Before(deadline) {
		unlock, err := filelock.Try(apiclient.LockPath(e.Store))
		if err != nil {
			return apiclient.Address{}, nil, err
		}
		if unlock != nil {
			return become(ctx, e, unlock, restart)
		}
		// The other one may be starting or quitting, so the address must answer.
		address, found := apiclient.Find(e.Store)
		if found && address.Call(ctx, "app.ping", api.None{}, nil) == nil {
			return address, nil, nil
		}
		time.Sleep(20 * time.Millisecond)
	}
	return apiclient.Address{}, nil, fault.New("resident_silent")
}

// become makes this process the resident. The caller has taken the resident's lock.
func become(ctx context.Context, e *engine.Engine, unlock func(), restart []string) (apiclient.Address, *Resident, error) {
	r := &Resident{Engine: e}
	e.Shell = r
	unguard, err := crash.Guard(e.Store, e.Notifier, restart)
	if err != nil {
		slog.Warn("guarding against crashes", "error", err)
	}
	r.release = func() {
		unguard()
		unlock()
	}
	if err := r.start(ctx); err != nil {
		r.release()
		return apiclient.Address{}, nil, err
	}
	return r.Address, r, nil
}

func (r *Resident) start(ctx context.Context) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	r.Address = apiclient.Address{Host: listener.Addr().String(), Token: rand.Text()}
	address, _ := json.Marshal(r.Address)
	if err := atomicfile.Write(apiclient.FilePath(r.Engine.Store), address, 0o600); err != nil {
		_ = listener.Close()
		return err
	}
	// What we do by ourselves is not the progress of the command that started us.
	r.lifetime, r.quit = context.WithCancel(progress.Listen(ctx, func(progress.Update) {}))
	r.launcher = newLauncher(self.Window(), r.Address.OpenInBrowser)
	r.workers.Go(func() { r.serve(listener) })
	r.workers.Go(func() { r.Engine.Reside(r.lifetime) })
	return nil
}

func (r *Resident) serve(listener net.Listener) {
	server := &http.Server{
		Handler: api.Server{
			Engine: r.Engine, Host: r.Address.Host, Token: r.Address.Token, Page: frontend.Page(), Lifetime: r.lifetime,
		}.Handler(),
		BaseContext:       func(net.Listener) context.Context { return r.lifetime },
		ReadHeaderTimeout: 10 * time.Second,
	}
	go func() { _ = server.Serve(listener) }()
	<-r.lifetime.Done()
	ctx, cancel := context.WithTimeout(context.Background(), stopPatience)
	defer cancel()
	_ = server.Shutdown(ctx)
}

// Lifetime ends when the resident begins to quit.
func (r *Resident) Lifetime() context.Context { return r.lifetime }

// Quit begins to quit.
func (r *Resident) Quit() { r.quit() }

// Wait returns once the resident has quit and its work has ended.
func (r *Resident) Wait() {
	r.workers.Wait()
	_ = atomicfile.Remove(apiclient.FilePath(r.Engine.Store))
	r.release()
}

// Show opens the window on a page. The browser stands in when the window does not come.
func (r *Resident) Show(page string) error { return r.launcher.show(r.lifetime, page) }
