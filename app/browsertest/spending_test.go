package browsertest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/store"
)

func TestAPersonChoosesAModelSeesWhatItCostsAndAllowsUpdates(t *testing.T) {
	dshtest.Need(t)
	m := newMachine(t)
	dshtest.OnPath(t)
	model := dshtest.NewModel(t, dshtest.Writer)
	m.command("install")
	root := m.attached("shop", gittest.Sample())
	m.Must("call", "aoci_overview", "project=shop")
	gittest.Write(t, root, "src/a.go", "package src // edited\n")
	m.command("check")
	language := m.chooseLanguage()

	m.drive("spending", map[string]any{"language": language})

	p, _ := m.Project("shop")
	require.NotNil(t, p.AutoAccount)
	chosen := store.ModelChoice{Provider: "deepseek-official", Model: "deepseek-v4-pro", ReasoningEffort: "max"}
	assert.Equal(t, []any{store.AutoQuiet, int64(250_000), chosen}, []any{p.AutoUpdate, p.Cap(), p.AutoAccount.Choice})
	sent := model.Requests(dshtest.Packet)
	require.Len(t, sent, 1)
	assert.Equal(t, chosen.Model, sent[0].Model)
}
