package window

import (
	"context"

	"github.com/wailsapp/go-webview2/webviewloader"
	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/runtime"
	"golang.org/x/sys/windows"

	"aocitray/backend/buildinfo"
	"aocitray/backend/desktop"
	"aocitray/backend/fault"
)

const (
	webViewDownloads = "https://developer.microsoft.com/microsoft-edge/webview2/consumer/"
	// The page is built for Chromium of this age or later.
	oldestWebView = "111.0.0.0"
	answerYes     = 6
)

func (w *window) run() error {
	if !hasWebView() {
		return w.useBrowser()
	}
	return wails.Run(w.options())
}

// hasWebView reports whether a WebView2 that is new enough is installed. It may still fail to start.
func hasWebView() bool {
	version, err := webviewloader.GetAvailableCoreWebView2BrowserVersionString("")
	if err != nil || version == "" {
		return false
	}
	order, err := webviewloader.CompareBrowserVersions(version, oldestWebView)
	return err == nil && order >= 0
}

// useBrowser opens the page in the person's browser and, the first time, says why.
func (w *window) useBrowser() error {
	// From here on the person gets a page or a message, and may take any time to read it.
	reportShown()
	address, err := w.resident.find()
	if err == nil {
		err = address.OpenInBrowser(context.Background(), w.page)
	}
	if err != nil {
		messageBox(fault.From(err).Text(w.store.Lang()), windows.MB_ICONERROR)
		return err
	}
	var explainedBefore bool
	err = memoryIn(w.store).Update(func(m *memory) {
		explainedBefore = m.ExplainedBrowser
		m.ExplainedBrowser = true
	})
	if explainedBefore {
		return err
	}
	if messageBox(w.store.Lang().T("window.no_webview"), windows.MB_ICONINFORMATION|windows.MB_YESNO) == answerYes {
		return desktop.Open(webViewDownloads)
	}
	return err
}

// comeToFront leaves out WindowUnminimise, which here would also undo a maximise.
// WindowShow restores a minimised window by itself.
func comeToFront(ctx context.Context) { runtime.WindowShow(ctx) }

func messageBox(text string, style uint32) (answer int32) {
	answer, _ = windows.MessageBox(0, windows.StringToUTF16Ptr(text), windows.StringToUTF16Ptr(buildinfo.Name), style|windows.MB_SETFOREGROUND)
	return answer
}
