package index

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestANameTakesTheLetterCaseOfTheFiles(t *testing.T) {
	files := []string{"Docs/Guide.md", "src/Makefile", "src/makefile", "Über/说明.md"}
	for typed, want := range map[string]string{
		"docs":          "Docs",
		"DOCS/guide.MD": "Docs/Guide.md",
		"über":          "Über",
		"src/makefile":  "src/makefile",
		"doc":           "doc",
		"docs/gone.md":  "docs/gone.md",
		".":             ".",
	} {
		assert.Equal(t, want, InCaseOf(files, typed))
	}
}
