package database

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnImpactThatIsTooLargeKeepsItsNearestFiles(t *testing.T) {
	whole := Impact{Name: "orders", Total: 100}
	for distance := range whole.Total {
		whole.Files = append(whole.Files, AffectedFile{Path: strings.Repeat("表", 100), Distance: distance})
	}
	assert.Equal(t, whole, whole.Within(1<<20))

	cut := whole.Within(10_000)
	text, err := json.Marshal(cut)
	require.NoError(t, err)
	assert.LessOrEqual(t, len(text), 10_000)
	assert.Equal(t, whole.Files[:25], cut.Files)
	assert.Equal(t, 100, cut.Total)
}
