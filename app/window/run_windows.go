package window

import (
	"github.com/wailsapp/go-webview2/webviewloader"
	"github.com/wailsapp/wails/v2"
	"golang.org/x/sys/windows"

	"aocitray/backend/buildinfo"
	"aocitray/backend/desktop"
	"aocitray/backend/fault"
	"aocitray/backend/store"
)

const (
	webViewDownloads = "https://developer.microsoft.com/microsoft-edge/webview2/consumer/"
	// The page is built for Chromium of this age or later.
	oldestWebView = "111.0.0.0"
	answerYes     = 6
)

type memory struct {
	ExplainedBrowser bool `json:"explained_browser"`
}

func (w *window) run() error {
	if version, err := webviewloader.GetAvailableCoreWebView2BrowserVersionString(""); err == nil && version != "" {
		if age, err := webviewloader.CompareBrowserVersions(version, oldestWebView); err == nil && age >= 0 {
			return wails.Run(w.options())
		}
	}
	return w.useBrowser()
}

// useBrowser opens the page in the person's browser and, the first time, says why.
func (w *window) useBrowser() error {
	address, err := w.resident.find()
	if err == nil {
		err = desktop.Open(address.SignInLink(w.page))
	}
	if err != nil {
		messageBox(fault.From(err).Text(w.store.Lang()), windows.MB_ICONERROR)
		return err
	}
	var explained bool
	err = store.NewDoc[memory](w.store, "window.json", nil).Update(func(m *memory) error {
		explained, m.ExplainedBrowser = m.ExplainedBrowser, true
		return nil
	})
	if !explained && messageBox(w.store.Lang().T("window.no_webview"), windows.MB_ICONINFORMATION|windows.MB_YESNO) == answerYes {
		return desktop.Open(webViewDownloads)
	}
	return err
}

func messageBox(text string, style uint32) (answer int32) {
	answer, _ = windows.MessageBox(0, windows.StringToUTF16Ptr(text), windows.StringToUTF16Ptr(buildinfo.Name), style|windows.MB_SETFOREGROUND)
	return answer
}
