package author

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"aocitray/backend/platform/lazy"
	"aocitray/backend/platform/plainjson"
	"aocitray/backend/state"
)

const (
	// A subject gets two related paths of each kind, and one more for this much text, so small files stay cheap.
	bytesPerRelatedPath = 1500
	mostRelatedPaths    = 6
	// The names of other files in the same folders take at most this much of a message.
	neighbourBytes = 1000
	// The outline of the repository names at most this many folders.
	foldersOutlined = 12
)

// message is the text of a packet. Whatever comes from the repository is either a JSON string or
// inside a fence that it cannot close.
func (p packet) message(project codebase) string {
	var text strings.Builder
	text.WriteString(project.outline())
	text.WriteString(p.neighbours(project))
	for i, s := range p {
		s.writeTo(&text, i+1)
	}
	return text.String()
}

// outline gives the size of the repository and its main folders, against which importance is judged.
func (c codebase) outline() string {
	sizes := map[string]int{}
	for folder, files := range c.byFolder {
		if top, _, _ := strings.Cut(folder, "/"); top != "." {
			sizes[top] += len(files)
		}
	}
	if len(sizes) == 0 {
		return ""
	}
	largestFirst := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int {
		return cmp.Or(cmp.Compare(sizes[b], sizes[a]), cmp.Compare(a, b))
	})
	main := largestFirst[:min(foldersOutlined, len(largestFirst))]
	return fmt.Sprintf("The repository has %d files. Its largest folders: %s\n", len(c.files), quote(main))
}

// neighbours names the files that lie beside the packet's and are not in it.
func (p packet) neighbours(project codebase) string {
	var lines strings.Builder
	named := map[string]bool{}
	for _, s := range p {
		named[s.path] = true
	}
	left := neighbourBytes
	for _, s := range p {
		folder := path.Dir(s.path)
		var names []string
		for _, file := range project.byFolder[folder] {
			if name := path.Base(file); !named[file] && len(name) < left {
				named[file] = true
				names = append(names, name)
				left -= len(name)
			}
		}
		if len(names) > 0 {
			fmt.Fprintf(&lines, "Also in the folder %s: %s\n", quote(folder), quote(names))
		}
	}
	return lines.String()
}

func (s *subject) writeTo(message *strings.Builder, number int) {
	body, isPart := within(cmp.Or(s.diff, s.text), s.byteLimit)
	fmt.Fprintf(message, "\nFILE %d %s %d lines", number, quote(s.path), s.lines)
	if state.IsTable(s.path) {
		message.WriteString(s.related("; named in ", s.usedBy))
	} else {
		message.WriteString(s.related("; imported by ", s.usedBy) + s.related("; imports ", s.uses))
	}
	if s.diff != "" {
		message.WriteString("; the block is its diff since the old entry")
	}
	if isPart {
		message.WriteString("; too large to send whole, so the middle is left out")
	}
	message.WriteString("\n")
	if s.oldEntry != "" {
		fmt.Fprintf(message, "Old entry: %s\n", quote(s.oldEntry))
	}
	message.WriteString(s.instruction)
	if s.refused != nil {
		fmt.Fprintf(message, "Refused entry: %s\nReason: %s\n", quote(s.refused.Entry), quote(s.refused.Reason))
	}
	message.WriteString(fenced(body))
}

// related lists as many of the paths as the subject's size is worth, and counts the rest.
func (s *subject) related(label string, paths []string) string {
	if len(paths) == 0 {
		return ""
	}
	shown := min(2+len(s.text)/bytesPerRelatedPath, mostRelatedPaths, len(paths))
	if shown == len(paths) {
		return label + quote(paths)
	}
	return fmt.Sprintf("%s%s and %d more", label, quote(paths[:shown]), len(paths)-shown)
}

// within cuts the middle out of a text that is over the limit. Its start and its end say the most.
func within(text string, limit int) (kept string, isPart bool) {
	if len(text) <= limit {
		return text, false
	}
	start, end := text[:limit*3/4], text[len(text)-limit/4:]
	return strings.ToValidUTF8(start+"\n[...]\n"+end, ""), true
}

// likeAHeading finds text that could pass for our FILE line. A model may take any of these breaks for a line end.
var likeAHeading = lazy.Regexp(`(?m)(^|[\r\v\f\x{85}\x{2028}\x{2029}])([^\pL\pN\n]{0,8})FILE([ \t]+\d)`)

var backticks = lazy.Regexp("```+")

// fenced wraps text in more backticks than it has in a row, and marks any line that looks like our FILE line.
func fenced(text string) string {
	if strings.Contains(text, "FILE") {
		text = likeAHeading().ReplaceAllString(text, `$1$2\FILE$3`)
	}
	longest := 0
	if strings.Contains(text, "```") {
		for _, run := range backticks().FindAllString(text, -1) {
			longest = max(longest, len(run))
		}
	}
	fence := strings.Repeat("`", max(longest+1, 3))
	return fence + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence + "\n"
}

// quote gives a value as JSON on one line. JSON leaves U+0085 as it is, but some readers end a line there.
func quote[T string | []string](value T) string {
	text, _ := plainjson.Line(value) // Strings always encode.
	return strings.ReplaceAll(text, "\u0085", `\u0085`)
}
