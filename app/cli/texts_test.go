package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/engine"
	"aocitray/backend/i18n"
	"aocitray/backend/machinetest"
	"aocitray/backend/store"
)

func TestEveryCommandHasItsLineOfHelp(t *testing.T) {
	s := &session{Engine: engine.New(store.Open(machinetest.Isolate(t).DataDir)), lang: i18n.English}
	for commands := []*cobra.Command{s.root()}; len(commands) > 0; commands = commands[1:] {
		if command := commands[0]; !command.Hidden {
			assert.Contains(t, command.Short, " ", command.CommandPath())
			commands = append(commands, command.Commands()...)
		}
	}
}

func TestEveryLineThatIsSaidIsInTheCatalogue(t *testing.T) {
	said := regexp.MustCompile(`s\.(?:say|sayEach|hint|printChanges)\("([\w.-]+)"[,)]`)
	files, _ := filepath.Glob("*.go")
	found := 0
	for _, file := range files {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, match := range said.FindAllSubmatch(source, -1) {
			found++
			assert.True(t, i18n.Has(string(match[1])), "%s: %s", file, match[1])
		}
	}
	assert.NotZero(t, found)
}
