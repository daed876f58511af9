package brief

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"aocitray/backend/index"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/store"
)

const (
	recordsKept  = 100
	recordEnding = ".json.gz"
)

// shelf is a folder in the cache that keeps its newest records.
type shelf string

func (s Service) shelfOf(root, kind string) shelf {
	return shelf(s.Store.Path(store.CacheFolder, "briefs", index.Key(root), kind))
}

func (s shelf) path(name string) string { return filepath.Join(string(s), name+recordEnding) }

// load returns false for a record that is missing or damaged.
func load[Record any](path string) (record Record, found bool) {
	file, err := os.Open(path)
	if err != nil {
		return record, false
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return record, false
	}
	err = json.NewDecoder(unpacked).Decode(&record)
	return record, err == nil
}

func (s shelf) save(name string, record any) error {
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return err
	}
	err := atomicfile.Stream(s.path(name), 0o600, func(file io.Writer) error {
		packed := gzip.NewWriter(file)
		return errors.Join(json.NewEncoder(packed).Encode(record), packed.Close())
	})
	records := s.newestFirst()
	for _, old := range records[min(recordsKept, len(records)):] {
		_ = os.Remove(old) // The next save tries again.
	}
	return err
}

// newestFirst lists the paths of the records. A date in the future counts as that far in the past:
// records from a clock that was ahead would otherwise push out every new one.
func (s shelf) newestFirst() []string {
	files, _ := os.ReadDir(string(s))
	var records []string
	age := map[string]time.Duration{}
	now := time.Now()
	for _, file := range files {
		info, err := file.Info()
		if err == nil && strings.HasSuffix(file.Name(), recordEnding) {
			path := filepath.Join(string(s), file.Name())
			records = append(records, path)
			age[path] = now.Sub(info.ModTime()).Abs()
		}
	}
	slices.SortFunc(records, func(a, b string) int { return cmp.Compare(age[a], age[b]) })
	return records
}
