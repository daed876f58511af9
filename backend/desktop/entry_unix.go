//go:build !windows

package desktop

import (
	"strings"
)

// EntryName is the file name of our desktop entries.
const EntryName = "aoci-tray.desktop"

var (
	// A quoted argument is escaped once for the command line, and then again as a value.
	argumentEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "`", "\\`", `$`, `\$`, `%`, `%%`)
	valueEscapes    = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`)
)

// Entry is a freedesktop.org desktop entry that starts program. The arguments are written as
// they are, and more holds further "Key=value" lines.
func Entry(program, arguments string, more ...string) []byte {
	command := strings.TrimSpace(`"` + argumentEscapes.Replace(program) + `" ` + arguments)
	lines := append([]string{"[Desktop Entry]", "Type=Application", "Name=AOCI Tray", "Exec=" + command}, more...)
	for i, line := range lines {
		lines[i] = valueEscapes.Replace(line) + "\n"
	}
	return []byte(strings.Join(lines, ""))
}
