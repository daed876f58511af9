// Command panicking is aoci-tray with a bug: it panics as soon as it is the resident.
package main

import (
	"os"
	"time"

	"aocitray/app/api/apiclient"
	"aocitray/app/cli"
	"aocitray/backend/store"
)

func main() {
	if os.Args[1] == "serve" {
		go panicOnceListening()
	}
	os.Exit(cli.Main(os.Args[1:]))
}

func panicOnceListening() {
	s := store.Open(store.DefaultDir())
	earlier, _ := os.ReadFile(apiclient.FilePath(s))
	for {
		time.Sleep(10 * time.Millisecond)
		now, err := os.ReadFile(apiclient.FilePath(s))
		if err == nil && string(now) != string(earlier) {
			panic("on purpose")
		}
	}
}
