package job

import (
	"context"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"aocitray/backend/gateway"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/store"
)

// workspace is the folder of one job, in the data folder. DSH is started in it.
type workspace string

func workspaceOf(s *store.Store, slug, runID string) workspace {
	return workspace(s.Path("jobs", slug, runID))
}

func (w workspace) file(name string) string { return filepath.Join(string(w), name) }

func (w workspace) stopFile() string { return w.file("stop") }

func (w workspace) askToStop() error { return atomicfile.Write(w.stopFile(), nil, 0o600) }

// betweenWrites waits for the write in flight, however long it takes, and lets none begin during do.
func (w workspace) betweenWrites(do func()) {
	if unlock, err := filelock.Lock(context.Background(), gateway.WritingLock(w.stopFile())); err == nil {
		defer unlock()
	}
	do()
}

// clear ends all writing from a workspace, and removes it.
func (w workspace) clear() {
	_ = w.askToStop()
	w.betweenWrites(func() {})
	_ = os.RemoveAll(string(w)) // The next job tries again.
}

// usage is what the guard plugin reports of one conversation.
type usage struct {
	Conversation string
	Tokens       int64
	Written      int
	Removed      int
}

func (w workspace) usageFile() string { return w.file("usage.json") }

func (w workspace) usage() (used usage) {
	_ = readJSON(w.usageFile(), &used) // Nothing is used before the first report.
	return used
}

func readJSON(path string, into any) error {
	data, err := atomicfile.Read(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// prepare saves a plugin, and an overlay that loads it after the given rows.
func (w workspace) prepare(rows []row, plugin []byte, config row) (overlay string, err error) {
	pluginFile, overlay := w.file("plugin.mjs"), w.file("overlay.yml")
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(pluginFile), "/")}
	// JSON is YAML in which no text can turn into code.
	text, err := json.MarshalIndent(append(rows, insert("aoci-tray-job", address.String(), config)), "", "  ")
	if err == nil {
		err = atomicfile.Write(pluginFile, plugin, 0o600)
	}
	if err == nil {
		err = atomicfile.Write(overlay, text, 0o600)
	}
	return overlay, err
}
