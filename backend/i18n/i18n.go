// Package i18n turns message keys into Chinese or English text.
//
// Each file in locales maps a key to both languages, so neither can fall behind.
// The window reads the same files.
package i18n

import (
	"embed"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"github.com/jeandeaual/go-locale"
)

// Lang is a language that the catalogues are written in.
type Lang string

// The languages we speak.
const (
	English Lang = "en"
	Chinese Lang = "zh"
)

// Args fills the {name} placeholders of a text.
type Args map[string]string

// Message is a text that has not been given a language yet.
type Message struct {
	Key  string `json:"key"`
	Args Args   `json:"args,omitempty"`
}

//go:embed locales/*.json
var locales embed.FS

// texts is one key in both languages. As a map it would take several times the memory.
type texts struct {
	English string `json:"en"`
	Chinese string `json:"zh"`
}

var catalogue = sync.OnceValue(func() map[string]texts {
	all := map[string]texts{}
	files, _ := locales.ReadDir("locales")
	for _, file := range files {
		data, _ := locales.ReadFile("locales/" + file.Name())
		if err := json.Unmarshal(data, &all); err != nil {
			panic(fmt.Sprintf("catalogue %s: %v", file.Name(), err))
		}
	}
	return all
})

// Choose returns the language that a setting names, or else the system's.
func Choose(setting string) Lang {
	if setting == "" {
		setting, _ = locale.GetLanguage()
	}
	if strings.HasPrefix(strings.ToLower(strings.TrimSpace(setting)), string(Chinese)) {
		return Chinese
	}
	return English
}

// M makes a message from a key and name, value pairs.
func M(key string, pairs ...any) Message {
	return Message{Key: key, Args: Pairs(pairs...)}
}

// Pairs makes Args from name, value pairs.
func Pairs(pairs ...any) Args {
	if len(pairs) == 0 {
		return nil
	}
	args := Args{}
	for i := 0; i+1 < len(pairs); i += 2 {
		args[fmt.Sprint(pairs[i])] = fmt.Sprint(pairs[i+1])
	}
	return args
}

// Has reports whether the catalogues know a key.
func Has(key string) bool {
	_, known := catalogue()[key]
	return known
}

// T is Text for a key and name, value pairs.
func (l Lang) T(key string, pairs ...any) string {
	return l.Text(M(key, pairs...))
}

// Text renders a message. When its "count" is 1, "<key>.one" is used if there is one.
func (l Lang) Text(m Message) string {
	key := m.Key
	if m.Args["count"] == "1" && Has(key+".one") {
		key += ".one"
	}
	both, known := catalogue()[key]
	if !known {
		return m.Key
	}
	text := both.English
	if l == Chinese {
		text = both.Chinese
	}
	// One pass, so that braces inside a user's text are never expanded.
	var pairs []string
	for name, value := range m.Args {
		pairs = append(pairs, "{"+name+"}", value)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
