package index

import (
	"archive/zip"
	"context"
	"encoding/json"
	"io/fs"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/platform/atomicfile"
)

const (
	// surroundingsFile lies in each backup's zip, beside the index's files.
	surroundingsFile = "surroundings.json"
	// Asking Git takes milliseconds, unless the drive has stopped answering.
	gitPatience = 30 * time.Second
)

// Surroundings is what lay around a version of the index. Older backups have none.
type Surroundings struct {
	// Branch is empty when none was checked out.
	Branch string `json:"branch"`
	// Base identifies the index that the branch had committed by then, if any.
	Base string `json:"base"`
	// Shared holds the files that a set-up writes to, but that are also the person's.
	Shared map[string][]byte `json:"shared"`
}

func sharedFiles() []string { return []string{aoci.AgentsFile, aoci.AttributesFile} }

// Surroundings returns what lies around the index now.
func (f Files) Surroundings(ctx context.Context) Surroundings {
	ctx, cancel := context.WithTimeout(ctx, gitPatience)
	defer cancel()
	repo := f.repository()
	branch, _ := repo.Branch(ctx)
	around := Surroundings{Branch: branch, Base: repo.ID(ctx, "HEAD:"+aoci.CodeFile), Shared: map[string][]byte{}}
	for _, name := range sharedFiles() {
		if content := f.Bytes(name); content != nil && !f.IsLink(name) {
			around.Shared[name] = content
		}
	}
	return around
}

// IsLink reports whether a name leads to another place.
func (f Files) IsLink(name string) bool { return atomicfile.Target(f.Path(name)) != f.Path(name) }

// SharedAt reads from a commit the files that Surroundings.Shared would hold.
func (f Files) SharedAt(ctx context.Context, commit string) map[string][]byte {
	shared := map[string][]byte{}
	for _, name := range sharedFiles() {
		if content, err := f.repository().Blob(ctx, commit+":"+name); err == nil {
			shared[name] = content
		}
	}
	return shared
}

// Surroundings reads what lay around the backup with that name, as far as it tells.
func (s Shelf) Surroundings(name string) (around Surroundings) {
	packed, err := zip.OpenReader(s.path(name))
	if err != nil {
		return around
	}
	defer packed.Close()
	data, _ := fs.ReadFile(packed, surroundingsFile)
	_ = json.Unmarshal(data, &around)
	return around
}
