package resident

import (
	"context"
	"log/slog"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"aocitray/app/api/apiclient"
	"aocitray/backend/desktop"
	"aocitray/backend/platform/proc"
)

const (
	// A web view's first start can be slow, the more so under an antivirus program.
	pagePatience = 20 * time.Second
	// After this many waits in a row, the person is not made to wait again until our next start.
	maxTimeouts = 2
	// Enough of the window's output to say why it failed.
	maxOutput = 2000
)

// launcher starts the window program for each click, and sees that a page appears.
//
// A start goes well if the program says that its page is shown, or hands the page to a window that
// is already open and exits. If it fails or does neither in time, the browser is opened instead.
// That is decided here, because Wails exits or hangs without a word when the web view is broken.
type launcher struct {
	program     string
	openBrowser func(ctx context.Context, page string) error
	patience    time.Duration

	mu      sync.Mutex
	running map[*os.Process]bool
	// lastPage is what the latest click asked for.
	lastPage string
	timeouts int
}

func newLauncher(program string, openBrowser func(context.Context, string) error) *launcher {
	return &launcher{program: program, openBrowser: openBrowser, patience: pagePatience, running: map[*os.Process]bool{}}
}

// show returns once the window program or the browser has been started.
func (l *launcher) show(ctx context.Context, page string) error {
	desktop.YieldForeground()
	window := proc.Command(l.program, page)
	output := &windowOutput{shown: make(chan struct{})}
	window.Stdout, window.Stderr = output, output
	window.WaitDelay = time.Second // The web view's own processes may hold the pipe.
	if !l.start(window, page) {
		return l.openBrowser(ctx, page)
	}
	go l.supervise(ctx, window, output)
	return nil
}

func (l *launcher) start(window *exec.Cmd, page string) (started bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lastPage = page
	if l.timeouts >= maxTimeouts || window.Start() != nil {
		return false
	}
	l.running[window.Process] = true
	return true
}

func (l *launcher) supervise(ctx context.Context, window *exec.Cmd, output *windowOutput) {
	failed := make(chan bool, 1)
	go func() {
		_ = window.Wait()
		endedByItself := l.forget(window.Process)
		failed <- endedByItself && !output.hasShown() && !wentWell(window.ProcessState.ExitCode())
	}()
	select {
	case <-ctx.Done():
	case <-output.shown:
		l.mu.Lock()
		l.timeouts = 0
		l.mu.Unlock()
	case hasFailed := <-failed:
		if hasFailed {
			slog.Warn("the window failed", "status", window.ProcessState.ExitCode(), "output", output.text)
			l.useBrowser(ctx)
		}
	case <-time.After(l.patience):
		if l.endWindows(window.Process) {
			slog.Warn("the window showed no page in time")
			l.useBrowser(ctx)
		}
	}
}

// wentWell reads the window's exit status. On Linux, Wails exits with 1 after handing its page over.
func wentWell(status int) bool { return status == 0 || status == 1 && runtime.GOOS == "linux" }

// forget reports false for a window that endWindows has dealt with.
func (l *launcher) forget(window *os.Process) (known bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	known = l.running[window]
	delete(l.running, window)
	return known
}

// endWindows ends an overdue window, and the others too: it may be waiting for one that hangs,
// which would swallow every later click. It reports false if the overdue one has gone already.
func (l *launcher) endWindows(overdue *os.Process) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.running[overdue] {
		return false
	}
	for window := range l.running {
		_ = window.Kill()
	}
	clear(l.running)
	l.timeouts++
	return true
}

func (l *launcher) useBrowser(ctx context.Context) {
	l.mu.Lock()
	page := l.lastPage
	l.mu.Unlock()
	if err := l.openBrowser(ctx, page); err != nil {
		slog.Warn("opening the browser", "error", err)
	}
}

// windowOutput keeps what the window prints until its page is shown.
type windowOutput struct {
	text  string
	shown chan struct{}
}

func (o *windowOutput) Write(data []byte) (int, error) {
	if o.hasShown() {
		return len(data), nil
	}
	// Any amount of warnings may come first, and a line may come in two pieces.
	text := o.text + string(data)
	if strings.Contains(text, apiclient.PageShown) {
		close(o.shown)
	}
	o.text = text[max(0, len(text)-maxOutput):]
	return len(data), nil
}

func (o *windowOutput) hasShown() bool {
	select {
	case <-o.shown:
		return true
	default:
		return false
	}
}
