// This program stands for each of ours: it recovers as it starts, tells its version, and can update itself.
package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"aocitray/backend/buildinfo"
	"aocitray/backend/fault"
	"aocitray/backend/store"
	"aocitray/backend/update"
)

func main() {
	buildinfo.Version = "7.7.0-test" // Tests make other versions by changing these bytes.
	update.FeedURL, update.PublicKey = os.Getenv("TEST_FEED"), os.Getenv("TEST_KEY")
	err := update.Recover()
	switch os.Args[1] {
	case "--version":
		fmt.Println("aoci-tray version", buildinfo.Version)
	case "wait":
		_, _ = io.Copy(os.Stdout, os.Stdin)
	case "update":
		updater := update.New(store.Open(store.DefaultDir()))
		err = updater.Apply(context.Background(), os.Args[2])
		if err == nil {
			fmt.Print(updater.Status().Installed)
		}
	}
	if err != nil {
		fmt.Print(fault.Code(err))
		fmt.Fprintln(os.Stderr, err)
		os.Exit(3)
	}
}
