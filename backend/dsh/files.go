package dsh

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"

	"aocitray/backend/dsh/bridge"
	"aocitray/backend/dsh/skill"
	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/paths"
	"aocitray/backend/platform/self"
	"aocitray/backend/store"
)

// skillRecord lets us tell our skill file from one that was edited by hand.
type skillRecord struct {
	// Hashes are those of the text that we last wrote, and of the one it replaced.
	Hashes []string `json:"hashes"`
	// Made is the topmost folder that we made for it.
	Made string `json:"made,omitempty"`
}

func skillPath(home string) string { return filepath.Join(home, "skills", skill.Name, "SKILL.md") }

func (p *pass) skillRecords() map[string]skillRecord {
	changes, _ := p.store.Changes.Read()
	records := map[string]skillRecord{}
	for _, change := range changes.OfKind(store.ChangeFile) {
		var record skillRecord
		if change.ID == skill.Name && json.Unmarshal(change.Data, &record) == nil {
			records[change.Target] = record
		}
	}
	return records
}

// skillPaths lists the skill of each home where some wanted row satisfies counts.
func (p *pass) skillPaths(counts func(l *layer, id string) bool) (files []string) {
	for l, rows := range p.wanted {
		if !p.leaving && slices.ContainsFunc(rows, func(want wantedRow) bool { return counts(l, want.id) }) {
			files = append(files, skillPath(l.home))
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// installSkills leaves the skill in just those homes where a row of ours serves aoci.
func (p *pass) installSkills() {
	if p.rehearsal != nil {
		return
	}
	console := p.self
	if runtime.GOOS == "windows" {
		console = filepath.Join(filepath.Dir(p.self), filepath.Base(self.Console()))
	}
	connected := p.skillPaths(func(l *layer, id string) bool { return id != BridgeRowID && l.owned[id].base != nil })
	p.removeSkills(connected)
	records := p.skillRecords()
	for _, path := range connected {
		p.report(fileFault(path, p.installSkill(path, skill.Text(console), records[path])))
	}
}

// installSkill leaves alone a file that we did not write, or that was edited since.
func (p *pass) installSkill(path string, text []byte, record skillRecord) error {
	found, err := readLimited(path)
	missing, foundHash := errors.Is(err, fs.ErrNotExist), shortHash(string(found))
	if !missing && (err != nil || bytes.Equal(found, text) || !slices.Contains(record.Hashes, foundHash)) {
		return nil
	}
	if record.Hashes = []string{shortHash(string(text))}; !missing {
		record.Hashes = append(record.Hashes, foundHash)
	}
	if record.Made == "" {
		record.Made = topmostMissing(filepath.Dir(path))
	}
	if err := p.store.Record(store.Change{Kind: store.ChangeFile, Target: path, ID: skill.Name, Data: []byte(toJSON(record))}); err != nil {
		return err
	}
	atomicfile.RemoveDrafts(path)
	return atomicfile.Write(path, text, 0o644)
}

func (p *pass) removeSkills(except []string) {
	if p.rehearsal != nil {
		return
	}
	for path, record := range p.skillRecords() {
		if !slices.Contains(except, path) {
			p.report(fileFault(path, p.removeSkill(path, record)))
		}
	}
}

func (p *pass) removeSkill(path string, record skillRecord) error {
	found, err := readLimited(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if home := filepath.Join(path, "..", "..", ".."); !paths.IsDir(home) && !p.leaving {
			return nil // Its drive may only be away.
		}
	case err != nil:
		return err
	case !slices.Contains(record.Hashes, shortHash(string(found))):
		p.report(fault.New("dsh_skill_kept", "path", path))
	default:
		if err := atomicfile.Remove(path); err != nil {
			return err
		}
	}
	atomicfile.RemoveDrafts(path)
	removeEmpty(filepath.Dir(path), record.Made)
	return p.store.Forget(store.Change{Kind: store.ChangeFile, Target: path, ID: skill.Name})
}

func (p *pass) wantsBridge() bool {
	return slices.ContainsFunc(p.layers, func(l *layer) bool { return p.wants(l, BridgeRowID) })
}

// installBridge comes before its row, whose guard DSH evaluates only when it loads the row.
func (p *pass) installBridge() {
	if p.rehearsal != nil || !p.wantsBridge() {
		return
	}
	if found, _ := atomicfile.Read(p.bridgePath()); !bytes.Equal(found, bridge.Source()) {
		p.report(fileFault(p.bridgePath(), atomicfile.Write(p.bridgePath(), bridge.Source(), 0o600)))
	}
}

func (p *pass) removeBridge() {
	inUse := slices.ContainsFunc(p.layers, func(l *layer) bool { return l.owned[BridgeRowID].base != nil })
	if p.rehearsal == nil && !p.wantsBridge() && (!inUse || p.leaving) && paths.Exists(p.bridgePath()) {
		p.report(fileFault(p.bridgePath(), atomicfile.Remove(p.bridgePath())))
	}
}
