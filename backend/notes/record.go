package notes

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strconv"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/platform/digest"
	"aocitray/backend/platform/lazy"
	"aocitray/backend/platform/plainjson"
)

const (
	format = 1
	// maxRecordSize is more than a note takes that is at every limit.
	maxRecordSize = 256 << 10
	// verdictInfix follows the note's id in the name of a verdict's file.
	verdictInfix = "-verification-"
)

var idShape = lazy.Regexp(`^[0-9a-f]{16}$`)

// Role says who wrote a record.
type Role string

// The roles.
const (
	Agent  Role = "agent"
	Person Role = "person"
)

// Author is whoever published or judged a note. Nothing proves it.
type Author struct {
	Role Role `json:"role"`
	// Name is Git's user.name on the author's machine.
	Name string `json:"name,omitempty"`
}

// record is one file. It has either a Note or a Verdict.
type record struct {
	Format int `json:"format"`
	// ID is that of the note which is published or judged.
	ID      string    `json:"id"`
	Note    *Content  `json:"note,omitempty"`
	Draft   bool      `json:"draft,omitempty"`
	Verdict *verdict  `json:"verification,omitempty"`
	Bound   []binding `json:"bound,omitempty"`
	By      Author    `json:"by"`
	At      time.Time `json:"at"`
	// Order is the time in milliseconds, but later than every record that the author could see.
	// So a wrong clock never makes a verdict lose to the one that it answers.
	Order int64 `json:"order"`

	// name is that of the file, on shelf.
	name  string
	shelf *shelf
	stamp uint64
	// words is nil until the note is first searched.
	words words
}

type verdict struct {
	Holds    bool   `json:"verdict"`
	Evidence string `json:"evidence"`
}

// binding is a file as it was when a record was made.
type binding struct {
	Path string `json:"path"`
	// SHA256 and Size take each CRLF as LF, so that they hold on every system. Both are empty for
	// a file that was already gone.
	SHA256 string `json:"sha256,omitempty"`
	Size   int64  `json:"size,omitempty"`
	// Lines counts the line ends, and so says how much larger the file can be with CRLF.
	Lines int64 `json:"lines,omitempty"`
}

// fileName is the note's id and a hash of every field. Two people who publish the same note thus
// write two files, which no merge can conflict over.
func (r *record) fileName() string {
	var hash fieldHash
	hash.add(r.ID, strconv.FormatBool(r.Draft), string(r.By.Role), r.By.Name)
	hash.add(strconv.FormatInt(r.At.Unix(), 10), strconv.FormatInt(r.Order, 10))
	for _, bound := range r.Bound {
		hash.add(bound.Path, bound.SHA256, strconv.FormatInt(bound.Size, 10), strconv.FormatInt(bound.Lines, 10))
	}
	if r.Verdict == nil {
		return r.ID + "-note-" + hash.short() + ".json"
	}
	hash.add(strconv.FormatBool(r.Verdict.Holds), r.Verdict.Evidence)
	return r.ID + verdictInfix + hash.short() + ".json"
}

// check refuses a record that we would not have written.
func (r *record) check() error {
	if r.Format > format {
		return fault.New("note_file_newer")
	}
	isOneThing := (r.Note == nil) != (r.Verdict == nil)
	hasAuthor := r.By.Role == Agent || r.By.Role == Person
	if r.Format != format || !isOneThing || !hasAuthor || !idShape().MatchString(r.ID) || r.Order <= 0 || len(r.Bound) > maxListed {
		return fault.New("note_file_damaged")
	}
	if err := within("name", maxName, r.By.Name); err != nil {
		return err
	}
	for _, bound := range r.Bound {
		if err := within("files", maxPath, bound.Path); err != nil {
			return err
		}
	}
	if r.Verdict != nil {
		return within("evidence", maxEvidence, r.Verdict.Evidence)
	}
	if r.Note.id() != r.ID || len(r.Bound) != len(r.Note.Files) {
		return fault.New("note_file_edited")
	}
	return r.Note.check()
}

func inOrder(a, b *record) int {
	return cmp.Or(cmp.Compare(a.Order, b.Order), cmp.Compare(a.name, b.name))
}

// encode writes JSON that reads well in a review.
func encode(value any) ([]byte, error) {
	text, err := plainjson.Indented(value)
	return []byte(text + "\n"), err
}

func decode(data []byte, value any) error {
	return json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), value)
}

// fieldHash hashes lists of texts. It does not hash JSON, whose spelling a later Go may change.
type fieldHash struct{ text []byte }

func (h *fieldHash) add(fields ...string) {
	for _, field := range fields {
		h.text = strconv.AppendInt(h.text, int64(len(field)), 10)
		h.text = append(h.text, ':')
		h.text = append(h.text, field...)
	}
	h.text = append(h.text, '\n')
}

func (h *fieldHash) short() string { return digest.Short(string(h.text)) }
