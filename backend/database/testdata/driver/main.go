// This program adds, accepts and removes a source, for tests that end it on the way. Its keyring is in memory.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/zalando/go-keyring"

	"aocitray/backend/aoci"
	"aocitray/backend/database"
	"aocitray/backend/store"
)

func main() {
	var given struct {
		Program aoci.Program
		Project store.Project
		Form    database.Form
	}
	must(json.Unmarshal([]byte(os.Getenv("TEST_GIVEN")), &given))
	keyring.MockInit()
	ctx := context.Background()
	s := database.New(store.Open(store.DefaultDir()), func(context.Context) (aoci.Program, error) { return given.Program, nil })
	source, err := s.Add(ctx, given.Project, given.Form)
	must(err)
	_, err = s.Accept(ctx, given.Project, source.Settings.ID, source.Outcome.Snapshot)
	must(err)
	must(s.Remove(ctx, given.Project, source.Settings.ID))
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
