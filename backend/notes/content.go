package notes

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"aocitray/backend/fault"
	"aocitray/backend/platform/lazy"
	"aocitray/backend/platform/lists"
	"aocitray/backend/source/mask"
)

// Kind says what a note is.
type Kind string

// The kinds.
const (
	Pitfall  Kind = "pitfall"
	Decision Kind = "decision"
	HowTo    Kind = "howto"
	// State says what is under way and what is next. The newest one is the project's state page.
	State Kind = "state"
)

// The limits of a note. Those of text count characters.
const (
	maxTitle    = 200
	maxSummary  = 500
	maxBody     = 8000
	maxEvidence = 2000
	maxTag      = 40
	maxName     = 100
	maxPath     = 500
	maxListed   = 20
)

// Content is what a note says. The note's id is its hash.
type Content struct {
	Kind    Kind   `json:"kind"`
	Title   string `json:"title"`
	Summary string `json:"summary"`
	Body    string `json:"body"`
	// Files are paths in the repository, as they were when the note was written.
	Files []string `json:"files,omitempty"`
	// Basis has the ids of the notes that this one rests on.
	Basis []string `json:"basis,omitempty"`
	Tags  []string `json:"tags,omitempty"`
}

func (c Content) id() string {
	var hash fieldHash
	hash.add(string(c.Kind), c.Title, c.Summary, c.Body)
	hash.add(c.Files...)
	hash.add(c.Basis...)
	hash.add(c.Tags...)
	return hash.short()
}

// check refuses content that is incomplete or past a limit.
func (c Content) check() error {
	return cmp.Or(
		fault.OneOf("kind", Kind(shorten(string(c.Kind), maxTag)), Pitfall, Decision, HowTo, State),
		needed("title", c.Title), needed("summary", c.Summary),
		within("title", maxTitle, c.Title), within("summary", maxSummary, c.Summary), within("body", maxBody, c.Body),
		fewEnough("files", c.Files), fewEnough("basis", c.Basis), fewEnough("tags", c.Tags),
		within("files", maxPath, c.Files...), within("basis", maxPath, c.Basis...), within("tags", maxTag, c.Tags...),
	)
}

func needed(field, text string) error {
	if strings.TrimSpace(text) == "" {
		return fault.New("note_incomplete", "field", field)
	}
	return nil
}

func within(field string, limit int, texts ...string) error {
	for _, text := range texts {
		if utf8.RuneCountInString(text) > limit {
			return fault.New("note_too_long", "field", field, "limit", limit)
		}
	}
	return nil
}

func fewEnough(field string, items []string) error {
	if len(items) > maxListed {
		return fault.New("note_too_many", "field", field, "limit", maxListed)
	}
	return nil
}

// cleaned returns the content as it is stored: without secrets, and in one spelling, so that line
// ends and the order of lists do not change its id.
func (c Content) cleaned() (Content, error) {
	c.Kind = cmp.Or(c.Kind, HowTo)
	// The first check spares us masking a huge text.
	if err := c.check(); err != nil {
		return c, err
	}
	c.Title = oneLine(withoutSecrets(c.Title))
	c.Summary = oneLine(withoutSecrets(c.Summary))
	c.Body = withoutSecrets(c.Body)
	var tags []string
	for _, tag := range c.Tags {
		tags = append(tags, oneLine(withoutSecrets(tag)))
	}
	isBlank := func(item string) bool { return item == "" }
	c.Tags = slices.DeleteFunc(lists.SortedSet(tags), isBlank)
	c.Basis = slices.DeleteFunc(lists.SortedSet(c.Basis), isBlank)
	c.Files = lists.SortedSet(c.Files)
	return c, errors.Join(c.check(), refuseKeys(c.Title, c.Summary, c.Body))
}

var privateKey = lazy.Regexp(`(?s)-----BEGIN[A-Z0-9 ]* PRIVATE KEY[A-Z ]*-----.*?-----END[A-Z0-9 ]* PRIVATE KEY[A-Z ]*-----`)

// terminalCodes are colours and control characters, which come with a command's output.
var terminalCodes = lazy.Regexp(`\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f]`)

// withoutSecrets returns plain UTF-8 text with LF line ends, whose secrets are masked.
func withoutSecrets(text string) string {
	text = strings.ToValidUTF8(text, "\ufffd")
	text = strings.TrimPrefix(text, "\ufeff")
	text = strings.ReplaceAll(text, "\r\n", "\n")
	text = terminalCodes().ReplaceAllString(text, "")
	text = privateKey().ReplaceAllString(text, mask.Hidden)
	// As in a script, a value in a note needs no quotes to be a literal, and a command may follow it.
	return strings.TrimSpace(mask.Text("note.sh", text))
}

// refuseKeys refuses a private key whose end could not be found, and which is therefore not masked.
func refuseKeys(texts ...string) error {
	if slices.ContainsFunc(texts, mask.HoldsPrivateKey) {
		return fault.New("note_private_key")
	}
	return nil
}

func oneLine(text string) string {
	return strings.Join(strings.Fields(text), " ")
}

// shorten cuts text to that many characters, the last of which then marks the cut.
func shorten(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit-1]) + "…"
}
