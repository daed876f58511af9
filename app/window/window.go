package window

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/windows"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"aocitray/backend/buildinfo"
	"aocitray/backend/link"
	"aocitray/backend/platform/icon"
	"aocitray/backend/platform/logfile"
	"aocitray/backend/store"
)

// What the page gets beside its own scripts. The window must never leave the page.
const pageGlue = `
window.runtime.OnFileDrop((x, y, paths) => window.dispatchEvent(new CustomEvent("native-drop", {detail: paths})), false);
document.addEventListener("click", event => {
	const anchor = event.target.closest?.("a[href]");
	if (!event.defaultPrevented && anchor && /^https?:$/.test(anchor.protocol) && anchor.host !== location.host) {
		event.preventDefault();
		fetch("/native/open", {method: "POST", body: JSON.stringify({url: anchor.href})});
	}
});`

// Main shows the window until it is closed or the resident quits, and returns the exit status.
func Main(args []string) int {
	data := store.Open(store.DefaultDir())
	logfile.Use(data.Path("logs"))
	w := &window{store: data, page: pageIn(args), resident: newResident(data)}
	if err := w.run(); err != nil {
		slog.Error("showing the window", "error", err)
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

func pageIn(args []string) string { return link.Page(strings.Join(args, "")) }

type window struct {
	store    *store.Store
	resident *resident

	mu sync.Mutex
	// wails is the context that the Wails runtime wants. It is nil until the page has loaded.
	wails context.Context
	// page waits here until then.
	page string
}

func (w *window) options() *options.App {
	return &options.App{
		Title: buildinfo.Name, Width: 1080, Height: 720, MinWidth: 640, MinHeight: 480,
		// Shown once it is on its page, so that nothing flashes by.
		StartHidden:              true,
		EnableDefaultContextMenu: true,
		AssetServer:              &assetserver.Options{Handler: handler(w.store, w.resident.find, dialogs{w})},
		DragAndDrop:              &options.DragAndDrop{EnableFileDrop: true},
		OnStartup: func(ctx context.Context) {
			if w.resident.waitForQuit() {
				runtime.Quit(ctx)
			}
		},
		OnDomReady: w.loaded,
		SingleInstanceLock: &options.SingleInstanceLock{
			UniqueId:               fmt.Sprintf("aoci-tray-%.8x", sha256.Sum256([]byte(w.store.Dir))),
			OnSecondInstanceLaunch: func(second options.SecondInstanceData) { w.show(pageIn(second.Args)) },
		},
		Linux:   &linux.Options{Icon: icon.PNG, ProgramName: "aoci-tray-window", WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Windows: &windows.Options{WebviewUserDataPath: w.store.Path("webview"), Theme: windows.SystemDefault},
	}
}

func (w *window) loaded(ctx context.Context) {
	runtime.WindowExecJS(ctx, pageGlue)
	w.mu.Lock()
	page, first := w.page, w.wails == nil
	w.wails = ctx
	w.mu.Unlock()
	if first {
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
	runtime.WindowShow(ctx)
	runtime.WindowUnminimise(ctx)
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

func (d dialogs) copyText(text string) error { return runtime.ClipboardSetText(d.context(), text) }
