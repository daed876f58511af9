// Command aoci-tray-window is the window of AOCI Tray. It lies here because the Wails CLI builds the root package.
package main

import (
	"os"

	"aocitray/app/window"
)

func main() {
	os.Exit(window.Main(os.Args[1:]))
}
