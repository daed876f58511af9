package browsertest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The type check finds a missing key or language. It cannot see inside a text.
func TestBothLanguagesOfATextHaveTheSamePlaceholders(t *testing.T) {
	placeholder := regexp.MustCompile(`\{\w+\}`)
	files, _ := filepath.Glob(frontend("src/*/texts.json"))
	require.NotEmpty(t, files)
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		var texts map[string]struct{ En, Zh string }
		require.NoError(t, json.Unmarshal(data, &texts), file)
		for key, text := range texts {
			assert.NotContains(t, []string{"", text.En}, text.Zh, "%s in %s", key, file)
			assert.ElementsMatch(t, placeholder.FindAllString(text.En, -1), placeholder.FindAllString(text.Zh, -1), "%s in %s", key, file)
		}
	}
}
