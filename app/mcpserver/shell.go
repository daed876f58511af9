package mcpserver

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"aocitray/backend/fault"
	"aocitray/backend/gateway"
	"aocitray/backend/platform/lazy"
)

var namedValue = lazy.Regexp(`(?s)^(\w+)=(.*)$`)

// ShellArguments reads a tool's arguments from a command line. Each word is a JSON object,
// "-" for one on stdin, "@file", or name=value, which needs no quotes: cmd and Windows
// PowerShell remove those of JSON. A later word wins.
func ShellArguments(tool *mcp.Tool, words []string, stdin io.Reader) (gateway.Arguments, error) {
	arguments := gateway.Arguments{}
	for _, word := range words {
		var err error
		switch pair := namedValue().FindStringSubmatch(word); {
		case !utf8.ValidString(word):
			err = fault.New("call_encoding")
		case pair != nil:
			arguments[pair[1]] = typedValue(tool, pair[1], pair[2], arguments[pair[1]])
		case word == "-":
			err = readObject(stdin, arguments)
		case strings.HasPrefix(word, "@"):
			err = readFile(word[1:], arguments)
		default:
			// cmd passes single quotes on.
			err = readObject(strings.NewReader(strings.Trim(word, "'")), arguments)
		}
		if err != nil {
			return nil, err
		}
	}
	return arguments, nil
}

func readFile(path string, into gateway.Arguments) error {
	file, err := os.Open(path)
	if err != nil {
		return fault.Wrap(err, "call_file", "path", path)
	}
	defer file.Close()
	return readObject(file, into)
}

func readObject(source io.Reader, into gateway.Arguments) error {
	// Windows PowerShell writes files as UTF-16.
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(source, unicode.BOMOverride(transform.Nop)), MaxMessage+1))
	switch {
	case err != nil:
		return fault.Wrap(err, "call_json")
	case len(text) > MaxMessage:
		return fault.New("call_too_large", "limit", MaxMessage>>20)
	case !utf8.Valid(text):
		return fault.New("call_encoding")
	case !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")):
		return fault.New("call_json")
	}
	if err := json.Unmarshal(text, &into); err != nil {
		return fault.Wrap(err, "call_json")
	}
	return nil
}

// typedValue gives a value the type that the tool's schema wants. A list grows by one item a word.
func typedValue(tool *mcp.Tool, name, value string, earlier json.RawMessage) json.RawMessage {
	property, _ := Properties(tool)[name].(map[string]any)
	kind := fmt.Sprint(property["type"]) // A name, or a list of names.
	isJSON := json.Valid([]byte(value))
	var typed any = value
	switch {
	case strings.Contains(kind, "array") && (!isJSON || !strings.HasPrefix(value, "[")):
		var list []any
		_ = json.Unmarshal(earlier, &list)
		list = append(list, value)
		typed = list
	case isJSON && !strings.Contains(kind, "string"):
		return json.RawMessage(value)
	}
	text, _ := json.Marshal(typed)
	return text
}
