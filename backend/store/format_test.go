package store_test

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/store"
	"aocitray/backend/store/storetest"
)

// The other documents are opened by the tests of their owners.
func TestFormatOneOpensWhole(t *testing.T) {
	s := storetest.Format1(t)
	storetest.AssertOpensWhole(t, s.Settings)
	storetest.AssertOpensWhole(t, s.Projects)
	storetest.AssertOpensWhole(t, s.States)
	storetest.AssertOpensWhole(t, s.Changes)
	storetest.AssertOpensWhole(t, s.Notices)

	history, err := os.ReadFile(s.Path(store.RunsFile))
	require.NoError(t, err)
	for line := range bytes.Lines(history) {
		var run store.Run
		require.NoError(t, json.Unmarshal(line, &run))
		storetest.AssertHolds(t, line, run)
	}
}

// These files have a value other than the default in every field. Never change them.
func TestEveryChoiceInFormatOneIsKept(t *testing.T) {
	s := store.Open("testdata/format1")
	storetest.AssertOpensWhole(t, s.Settings)
	storetest.AssertOpensWhole(t, s.Projects)
	storetest.AssertOpensWhole(t, s.Changes)
}
