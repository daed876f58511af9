// Package skill holds the DSH skill that teaches a model to use and keep the index.
package skill

import (
	_ "embed"
	"runtime"
	"strings"
)

// Name is the skill's name, and so its folder below DSH's skills folder.
const Name = "aoci-cognition"

//go:embed SKILL.md
var template string

// Text returns SKILL.md for an installation whose console program is at consolePath.
func Text(consolePath string) []byte {
	return []byte(strings.ReplaceAll(template, "{call}", invocation(runtime.GOOS, consolePath)+" call"))
}

// invocation quotes a program for the shell that DSH gives its model: PowerShell on Windows, else bash.
func invocation(goos, path string) string {
	if goos == "windows" {
		// PowerShell takes the curly quotes for single quotes too.
		return "& '" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’").Replace(path) + "'"
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
