package author

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"aocitray/backend/aoci"
	"aocitray/backend/index"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/store"
)

// A file of drafts that grows past this loses its older half: about 35,000 entries stay.
const mostDraftBytes = 32 << 20

// draft is an entry as the model wrote it, for one content of one file or table.
type draft struct {
	Path  string `json:"path"`
	Hash  string `json:"hash"`
	Entry string `json:"entry"`
	Model string `json:"model"`
	// Diffs counts the entries up to this one that were written without reading the file whole.
	Diffs int `json:"diffs,omitempty"`
	// Refusals counts the entries for this content that aoci has refused.
	Refusals int `json:"refusals,omitempty"`
	// Reason is set when aoci refused this very entry, and RefusedBy is that aoci's version.
	Reason    string `json:"reason,omitempty"`
	RefusedBy string `json:"refused_by,omitempty"`
}

type draftKey struct{ path, hash string }

// drafts is all that the model has written for a repository: a file in the data folder, to which
// lines are only added. Nothing that happens in the repository can lose them.
type drafts struct {
	path string

	mu     sync.Mutex
	latest map[draftKey]draft
}

// openDrafts keeps apart what was written in another language, or with another tag dictionary.
func openDrafts(s *store.Store, root string, rules aoci.AuthoringRules) (*drafts, error) {
	dialect := sha256.Sum256([]byte(rules.Locale + "\n" + rules.Meta))
	name := fmt.Sprintf("%s-%.4x.jsonl", index.Key(root), dialect)
	d := &drafts{path: s.Path("drafts", name), latest: map[draftKey]draft{}}
	data, err := atomicfile.Read(d.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for line := range bytes.Lines(data) {
		var saved draft
		// A power cut can leave half a line.
		if json.Unmarshal(line, &saved) == nil {
			d.latest[draftKey{saved.Path, saved.Hash}] = saved
		}
	}
	return d, nil
}

func (d *drafts) find(path, hash string) (draft, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	found, exists := d.latest[draftKey{path, hash}]
	return found, exists
}

// save returns once the drafts are on the disk. Only the repository's one job calls it.
func (d *drafts) save(fresh ...draft) error {
	if len(fresh) == 0 {
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	// The first line end closes any half line.
	lines := bytes.NewBufferString("\n")
	for _, one := range fresh {
		d.latest[draftKey{one.Path, one.Hash}] = one
		if err := json.NewEncoder(lines).Encode(one); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(d.path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(d.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(lines.Bytes())
	return errors.Join(err, file.Sync(), file.Close())
}

// trim holds the file to its limit.
func (d *drafts) trim() error {
	if info, err := os.Stat(d.path); err != nil || info.Size() <= mostDraftBytes {
		return nil
	}
	data, err := atomicfile.Read(d.path)
	if err != nil {
		return err
	}
	return atomicfile.Write(d.path, data[len(data)-mostDraftBytes/2:], 0o600)
}
