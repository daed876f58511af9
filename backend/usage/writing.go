package usage

import (
	"os"
	"path/filepath"
	"time"

	"aocitray/backend/platform/atomicfile"
)

// A model may think for minutes over a batch. One that is silent for longer has left.
const agentPatience = 10 * time.Minute

func (l Log) markPath() string { return filepath.Join(l.folder, "writing") }

// BeginWriting marks that an agent is updating the index, or is still doing so.
func (l Log) BeginWriting() error {
	if err := os.MkdirAll(l.folder, 0o700); err != nil {
		return err
	}
	// Only the time of the write matters.
	return os.WriteFile(l.markPath(), []byte{'\n'}, 0o600)
}

// EndWriting marks that the agent has nothing left to write.
func (l Log) EndWriting() error { return atomicfile.Remove(l.markPath()) }

// Writing reports whether an agent is in the middle of an update.
func (l Log) Writing() bool {
	mark, err := os.Stat(l.markPath())
	return err == nil && time.Since(mark.ModTime()).Abs() < agentPatience
}
