package gateway

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/git/gittest"
	"aocitray/backend/index/memory"
	"aocitray/backend/source"
)

func TestAnAgentsEntryIsRemembered(t *testing.T) {
	r := newRig(t, nil)
	shop := r.indexed("shop")
	const text = "package src // changed\n"
	gittest.Write(t, shop.Root, "src/a.go", text)
	batch := r.batch(shop)
	r.call(shop, "aoci_update_entry", batch)
	r.Close()

	remembered, err := memory.OpenAt(t.Context(), r.store, shop.Root)
	require.NoError(t, err)
	file, err := source.Decode("src/a.go", []byte(text))
	require.NoError(t, err)
	found, _ := remembered.Find(file.Path, file.NormalizedSHA256)
	assert.Equal(t, batch["entries"].([]map[string]string)[0]["new_entry"], found.Entry)
}
