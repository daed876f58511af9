// Command emptywails is the baseline of the footprint benchmarks: a Wails app with an empty page.
// With an argument it keeps its window hidden, as a one-process tray app would.
package main

import (
	"context"
	"log"
	"os"
	"testing/fstest"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/runtime"
)

func main() {
	page := fstest.MapFS{"index.html": {Data: []byte("<!doctype html><html><head></head><body>Empty</body></html>")}}
	err := wails.Run(&options.App{
		Title: "Empty Wails", Width: 1080, Height: 720, StartHidden: true, AssetServer: &assetserver.Options{Assets: page},
		OnDomReady: func(ctx context.Context) {
			if len(os.Args) == 1 {
				runtime.WindowShow(ctx)
			}
		},
	})
	if err != nil {
		log.Fatal(err)
	}
}
