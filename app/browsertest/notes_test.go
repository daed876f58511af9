package browsertest

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/git/gittest"
	"aocitray/backend/store"
)

func TestNotesAreTurnedOnWrittenJudgedAndCarried(t *testing.T) {
	m := newMachine(t)
	m.command("install")
	root := m.attached("shop", gittest.Sample())
	m.Must("set", "shop", "notes=private")
	publish := func(arguments ...string) string {
		var note struct{ ID string }
		said := m.Must(append([]string{"call", "note_publish", "project=shop"}, arguments...)...)
		require.NoError(t, json.Unmarshal([]byte(said), &note), said)
		return note.ID
	}
	const hostile = `<img src=x onerror="alert(1)"> {count}`
	cents := publish("title=Prices are in cents", "summary=Never use floats for money.", "body="+hostile, "kind=decision")
	publish("title=Round once, at the end", "summary=Rounding each line loses a cent.", "body=", "basis="+cents, "kind=pitfall")
	publish("title=支付回调会重复到达", "summary=处理前先按订单号去重。", "body=", "files=src/a.go", "tags=支付")
	m.Must("set", "shop", "notes=off")
	gittest.Write(t, root, "src/a.go", "package src // edited\n")
	gittest.Write(t, root, store.TeamNotesFolder+"/broken.json", "{")

	m.drive("notes", map[string]any{"hostile": hostile})
	put(t, m.Store.Settings, func(s *store.Settings) { s.Language = "zh" })
	m.drive("notes", map[string]any{"hostile": hostile, "language": "zh"})
}
