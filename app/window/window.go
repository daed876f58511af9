package window

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/windows"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"aocitray/app/api/apiclient"
	"aocitray/backend/buildinfo"
	"aocitray/backend/link"
	"aocitray/backend/platform/digest"
	"aocitray/backend/platform/icon"
	"aocitray/backend/platform/logfile"
	"aocitray/backend/store"
)

// What the page gets beside its own scripts. The window must never leave the page.
const pageGlue = `
fetch("/native/running", {method: "POST"});
window.runtime.OnFileDrop((x, y, paths) => window.dispatchEvent(new CustomEvent("native-drop", {detail: paths})), false);
document.addEventListener("click", event => {
	const anchor = event.target.closest?.("a[href]");
	if (!event.defaultPrevented && anchor && /^https?:$/.test(anchor.protocol) && anchor.host !== location.host) {
		event.preventDefault();
		fetch("/native/open", {method: "POST", body: JSON.stringify({url: anchor.href})});
	}
});`

// Not 1, which on Linux is how Wails ends a second start that went well.
const exitFailed = 3

// Main shows the window until it is closed or the resident quits, and returns the exit status.
func Main(args []string) int {
	data := store.Open(store.DefaultDir())
	logfile.Use(data.Path(store.LogsFolder))
	w := &window{store: data, page: pageIn(args), resident: newResident(data)}
	if err := w.run(); err != nil {
		slog.Error("showing the window", "error", err)
		fmt.Fprintln(os.Stderr, err)
		return exitFailed
	}
	return 0
}

func pageIn(args []string) string { return link.Page(strings.Join(args, "")) }

type window struct {
	store    *store.Store
	resident *resident
	// residentGone is true when we close because the resident has quit.
	residentGone atomic.Bool

	mu sync.Mutex
	// wails is the context that the Wails runtime wants. It is nil until the page has loaded.
	wails context.Context
	// page waits here until then.
	page string
}

func (w *window) options() *options.App {
	last := lastSize(w.store)
	return &options.App{
		Title:            buildinfo.Name,
		Width:            last.Width,
		Height:           last.Height,
		MinWidth:         minWidth,
		MinHeight:        minHeight,
		WindowStartState: last.startState(),
		// Shown once it is on its page, so that nothing flashes by.
		StartHidden:              true,
		EnableDefaultContextMenu: true,
		AssetServer:              &assetserver.Options{Handler: handler(w.store, w.resident.find, dialogs{w})},
		DragAndDrop:              &options.DragAndDrop{EnableFileDrop: true},
		OnStartup: func(ctx context.Context) {
			if w.resident.waitForQuit() {
				w.residentGone.Store(true)
				runtime.Quit(ctx)
			}
		},
		OnDomReady:    w.loaded,
		OnBeforeClose: w.closing,
		SingleInstanceLock: &options.SingleInstanceLock{
			UniqueId:               w.id(),
			OnSecondInstanceLaunch: func(second options.SecondInstanceData) { w.show(pageIn(second.Args)) },
		},
		Linux:   &linux.Options{Icon: icon.PNG, ProgramName: "aoci-tray-window", WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Windows: &windows.Options{WebviewUserDataPath: w.store.Path(store.WebViewFolder), Theme: windows.SystemDefault, WindowClassName: w.id()},
	}
}

// id names the one window of a data folder.
func (w *window) id() string {
	return "aoci-tray-" + digest.Short(w.store.Dir)
}

// closing remembers the size. It writes nothing once the resident has quit: the data folder may be being removed.
func (w *window) closing(ctx context.Context) (prevent bool) {
	if !w.residentGone.Load() && !runtime.WindowIsMinimised(ctx) {
		width, height := runtime.WindowGetSize(ctx)
		rememberSize(w.store, size{Width: width, Height: height, Maximised: runtime.WindowIsMaximised(ctx)})
	}
	return false
}

// reportShown tells the resident that the person has a page, so that it opens no browser.
func reportShown() { fmt.Println(apiclient.PageShown) }

func (w *window) loaded(ctx context.Context) {
	runtime.WindowExecJS(ctx, pageGlue)
	w.mu.Lock()
	page, first := w.page, w.wails == nil
	w.wails = ctx
	w.mu.Unlock()
	if first {
		fitToScreen(w.id())
		w.show(page)
	}
}

// show goes to a page and comes to the front. The overview is what is asked for when no page is
// meant, so it leaves the person where they are.
func (w *window) show(page string) {
	w.mu.Lock()
	ctx := w.wails
	if page != link.Overview {
		w.page = page
	}
	w.mu.Unlock()
	if ctx == nil {
		return
	}
	if page != link.Overview {
		runtime.WindowExecJS(ctx, "location.hash = "+strconv.Quote(page))
	}
	comeToFront(ctx)
}

// dialogs are the system's own, through Wails.
type dialogs struct{ window *window }

func (d dialogs) context() context.Context {
	d.window.mu.Lock()
	defer d.window.mu.Unlock()
	return d.window.wails
}

func (d dialogs) pickFolder(title string) (string, error) {
	return runtime.OpenDirectoryDialog(d.context(), runtime.OpenDialogOptions{Title: title})
}

func (d dialogs) pickFile(title, pattern string) (string, error) {
	choices := runtime.OpenDialogOptions{Title: title}
	if pattern != "" {
		choices.Filters = []runtime.FileFilter{{DisplayName: pattern, Pattern: pattern}}
	}
	return runtime.OpenFileDialog(d.context(), choices)
}

func (dialogs) pageRuns() { reportShown() }

func (d dialogs) copyText(text string) error { return runtime.ClipboardSetText(d.context(), text) }
