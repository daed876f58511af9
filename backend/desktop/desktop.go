// Package desktop asks the person's desktop to open things, and tells whether the person is there.
package desktop

import (
	"net/url"
	"os"
	"path/filepath"
	"time"

	"aocitray/backend/fault"
)

// Someone who has touched nothing for this long would miss a notification.
const awayAfter = 5 * time.Minute

// Open shows a web page in the browser or a folder in the file manager.
// Files and other kinds of link are refused, because opening those can run a program.
func Open(urlOrFolder string) error {
	shown := urlOrFolder
	if filepath.IsAbs(urlOrFolder) {
		if info, err := os.Stat(urlOrFolder); err != nil || !info.IsDir() {
			return fault.New(fault.FolderMissing, "path", urlOrFolder)
		}
		// Without the separator, Windows prefers a program that has the folder's name.
		urlOrFolder = filepath.Clean(urlOrFolder) + string(filepath.Separator)
	} else {
		page, err := url.Parse(urlOrFolder)
		if err != nil || page.Host == "" || (page.Scheme != "http" && page.Scheme != "https") {
			return fault.New("open_refused")
		}
		shown = page.Host // The rest of a link can hold a token.
	}
	if err := open(urlOrFolder); err != nil {
		return fault.Wrap(err, "open_failed", "target", shown)
	}
	return nil
}

// Console runs a command in a visible terminal, which stays open after the command ends.
// No shell reads the arguments.
func Console(dir, program string, args ...string) error {
	if err := console(dir, program, args); err != nil {
		return fault.Wrap(err, "console_failed", "path", dir)
	}
	return nil
}

// Present reports whether the screen is unlocked and was used lately. It is true when unknown.
func Present() bool {
	locked, idle := presence()
	return !locked && idle < awayAfter
}

// YieldForeground lets another process bring its window to the front. Windows gives that right only
// to the process that the person's click went to, and otherwise just flashes the taskbar button.
func YieldForeground() { yieldForeground() }
