package search

import (
	"bytes"

	"aocitray/backend/platform/lists"
)

// symbol is a definition, a heading or a top-level setting. Lines count from 0.
type symbol struct {
	name string
	line int
}

var (
	definers  = lists.WordSet("func function def fn fun sub class struct enum interface trait type union record object module namespace macro_rules define")
	variables = lists.WordSet("const let var val static")
	modifiers = lists.WordSet("export default declare pub crate async unsafe extern public private protected internal abstract final sealed open data typedef")
	notNames  = lists.WordSet(`if else elif for foreach while do switch case catch try return throw raise new await yield with match when assert
		import from use go defer select lock using not and or in is delete sizeof typeof except`)
)

// outline finds a file's symbols by the shape of its lines, which serves most languages alike.
func outline(lines [][]byte, k kind) []symbol {
	var symbols []symbol
	fenced := false
	for i, line := range lines {
		name := ""
		switch k {
		case kindCode, kindTest:
			name = definedName(line)
		case kindWithheld, kindBulk:
			return nil
		case kindConfig:
			name = settingName(line)
		case kindDocument:
			if bytes.HasPrefix(line, []byte("```")) {
				fenced = !fenced
			}
			if !fenced {
				name = heading(lines[i:])
			}
		}
		if name != "" {
			symbols = append(symbols, symbol{name, i})
		}
	}
	return symbols
}

func heading(lines [][]byte) string {
	title := bytes.TrimSpace(lines[0])
	if rest := bytes.TrimLeft(title, "#="); len(rest) < len(title) && bytes.HasPrefix(rest, []byte(" ")) {
		return string(bytes.TrimSpace(rest))
	}
	if len(lines) > 1 {
		if rule := bytes.TrimSpace(lines[1]); len(rule) >= max(3, len(title)) && len(bytes.Trim(rule, "=-~^")) == 0 {
			return string(title)
		}
	}
	return ""
}

func settingName(line []byte) string {
	if indentOf(line) > 2 {
		return ""
	}
	line = bytes.TrimSpace(line)
	if bytes.HasPrefix(line, []byte("[")) && bytes.HasSuffix(line, []byte("]")) {
		return string(bytes.Trim(line, "[]"))
	}
	if end := bytes.IndexAny(line, ":="); end > 0 {
		if key := bytes.Trim(line[:end], `"' `); !bytes.ContainsAny(key, " #/<{") {
			return string(key)
		}
	}
	return ""
}

// definedName reads a line word by word, until it is clear whether it defines something.
func definedName(line []byte) string {
	const longest = 500 // Each word costs a look at the rest of the line.
	atTop := indentOf(line) == 0
	rest := bytes.TrimSpace(line[:min(len(line), longest)])
	if bytes.HasPrefix(rest, []byte("#define ")) {
		rest = rest[1:]
	}
	for wordsBefore := 0; ; wordsBefore++ {
		var word []byte
		word, rest = cutName(rest)
		if len(word) == 0 || notNames[string(word)] {
			return ""
		}
		if bytes.HasPrefix(rest, []byte("(")) {
			isRustVisibility := string(word) == "pub"
			isGoReceiver := string(word) == "func" && atTop
			if !isRustVisibility && !isGoReceiver {
				return functionName(string(word), rest, wordsBefore)
			}
			_, rest, _ = bytes.Cut(rest, []byte(") "))
			if isRustVisibility {
				continue
			}
		}
		rest = bytes.TrimLeft(skipBrackets(rest), "*&!: \t")
		name, after := cutName(rest)
		if len(name) == 0 || definers[string(name)] || modifiers[string(name)] {
			continue
		}
		// In "type: kind", the word is a key and defines nothing.
		isDefinition := definers[string(word)] && line[bytes.Index(line, word)+len(word)] != ':'
		isAssigned := bytes.IndexAny(after, "=:") == 0 || bytes.Contains(after, []byte(" = "))
		if isDefinition || variables[string(word)] && atTop && isAssigned {
			return string(name)
		}
	}
}

// functionName returns the word before a parenthesis, if that defines a function and does not call one.
func functionName(word string, rest []byte, wordsBefore int) string {
	if definers[word] || variables[word] || modifiers[word] {
		return ""
	}
	passesFunction := bytes.Contains(rest, []byte("=>")) || bytes.Contains(rest, []byte("func"))
	opensBody := bytes.HasSuffix(rest, []byte("{")) && bytes.Contains(rest, []byte(")")) && !passesFunction
	hasReturnType := wordsBefore > 0 && !bytes.HasSuffix(rest, []byte(";"))
	if opensBody || hasReturnType {
		return word
	}
	return ""
}

// skipBrackets passes over the rest of a type such as List<String> or int[].
func skipBrackets(text []byte) []byte {
	if len(text) > 0 && (text[0] == '<' || text[0] == '[') {
		for _, closing := range []string{"> ", "] "} {
			if _, rest, found := bytes.Cut(text, []byte(closing)); found {
				return rest
			}
		}
	}
	return text
}

func cutName(text []byte) (name, rest []byte) {
	end := 0
	for {
		c, size := classAt(text, end)
		if size == 0 || c == other && text[end] != '_' && text[end] != '$' {
			return text[:end], bytes.TrimLeft(text[end:], " \t")
		}
		end += size
	}
}

func indentOf(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " \t")) }

// lastLine finds where the i-th symbol ends: at the next heading, or where its indentation does.
func lastLine(lines [][]byte, symbols []symbol, i int, k kind) int {
	start := symbols[i].line
	end, depth := start, indentOf(lines[start])
	// A document's sections and a [section] of settings are not indented.
	flat := k == kindDocument || bytes.HasPrefix(lines[start], []byte("["))
	for at := start + 1; at < len(lines); at++ {
		text := bytes.TrimSpace(lines[at])
		switch {
		case len(text) == 0:
			continue
		case k == kindDocument && i+1 < len(symbols) && at == symbols[i+1].line, k == kindConfig && lines[at][0] == '[':
			return end
		case flat, indentOf(lines[at]) > depth, bytes.IndexAny(text, "{)") == 0, bytes.HasSuffix(text, []byte("{")) && text[0] == '}':
			end = at
		case bytes.IndexAny(text, "}]") == 0, string(text) == "end":
			return at
		default:
			return end
		}
	}
	return end
}
