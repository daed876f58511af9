// The driver does one thing with a release.Manager, in a process that a test can have killed.
// It also answers --version as aoci does, so it serves as an aoci that can do nothing else.
package main

import (
	"context"
	"fmt"
	"os"

	"aocitray/backend/release"
	"aocitray/backend/store"
)

func main() {
	ctx, manager := context.Background(), release.New(store.Open(store.DefaultDir()))
	var err error
	switch os.Args[1] {
	case "--version":
		if os.Args[0] == os.Getenv("DRIVER_BLOCKED_AT") {
			os.Exit(1)
		}
		fmt.Println("aoci version", release.Pinned)
	case "install":
		_, err = manager.Install(ctx, release.Options{Version: os.Args[2]})
	case "rollback":
		_, err = manager.Rollback(ctx)
	case "remove":
		err = manager.Remove(ctx)
	default:
		err = fmt.Errorf("cannot do %q", os.Args[1:])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(3)
	}
}
