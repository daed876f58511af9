package rows

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"

	"aocitray/backend/dsh/bridge"
	"aocitray/backend/dsh/discover"
	"aocitray/backend/dsh/skill"
	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/digest"
	"aocitray/backend/platform/lists"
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

// SkillPath is where a home has our skill.
func SkillPath(home string) string { return filepath.Join(home, "skills", skill.Name, "SKILL.md") }

// SkillIsGone reports whether a skill that we wrote has been deleted, and is not merely out of reach.
func SkillIsGone(path string) bool {
	return !paths.Exists(path) && !isAway(filepath.Join(path, "..", "..", ".."))
}

func (p *Pass) skillRecords() map[string]skillRecord {
	changes, _ := p.Store.Changes.Read()
	records := map[string]skillRecord{}
	for _, change := range changes.OfKind(store.ChangeFile) {
		var record skillRecord
		if change.ID == skill.Name && json.Unmarshal(change.Data, &record) == nil {
			records[change.Target] = record
		}
	}
	return records
}

// skillsWhere lists the skill of each home that has a wanted row for which counts is true.
func (p *Pass) skillsWhere(counts func(f *file, id string) bool) (skills []string) {
	for _, f := range p.files {
		if !p.withdrawing && slices.ContainsFunc(f.wanted, func(want wantedRow) bool { return counts(f, want.id) }) {
			skills = append(skills, SkillPath(f.Home))
		}
	}
	return lists.SortedSet(skills)
}

// neededSkills lists the skill of each home in which a row of ours serves aoci.
func (p *Pass) neededSkills() []string {
	return p.skillsWhere(func(f *file, id string) bool { return id != BridgeID && f.owns(id) })
}

// installSkills leaves the skill in just the homes that need it.
func (p *Pass) installSkills() {
	console := p.Self
	if runtime.GOOS == "windows" {
		console = filepath.Join(filepath.Dir(p.Self), filepath.Base(self.Console()))
	}
	needed := p.neededSkills()
	p.removeSkillsExcept(needed)
	records := p.skillRecords()
	for _, path := range needed {
		p.report(discover.FileFault(path, p.installSkill(path, skill.Text(console), records[path])))
	}
}

// installSkill leaves alone a file that we did not write, or that was edited since.
func (p *Pass) installSkill(path string, text []byte, record skillRecord) error {
	found, err := discover.ReadLimited(path)
	missing := errors.Is(err, fs.ErrNotExist)
	foundHash := digest.Short(string(found))
	outdated := err == nil && !bytes.Equal(found, text) && slices.Contains(record.Hashes, foundHash)
	if !missing && !outdated {
		return nil
	}
	record.Hashes = []string{digest.Short(string(text))}
	if outdated {
		record.Hashes = append(record.Hashes, foundHash)
	}
	if record.Made == "" {
		record.Made = topmostMissing(filepath.Dir(path))
	}
	change := store.Change{Kind: store.ChangeFile, Target: path, ID: skill.Name, Data: []byte(toJSON(record))}
	if err := p.Store.Record(change); err != nil {
		return err
	}
	atomicfile.RemoveDrafts(path)
	return atomicfile.Write(path, text, 0o644)
}

func (p *Pass) removeSkillsExcept(kept []string) {
	for path, record := range p.skillRecords() {
		if !slices.Contains(kept, path) {
			p.report(discover.FileFault(path, p.removeSkill(path, record)))
		}
	}
}

func (p *Pass) removeSkill(path string, record skillRecord) error {
	found, err := discover.ReadLimited(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if !SkillIsGone(path) {
			return nil
		}
	case err != nil:
		return err
	case !slices.Contains(record.Hashes, digest.Short(string(found))):
		p.report(fault.New(fault.DSHSkillKept, "path", path))
	default:
		if err := atomicfile.Remove(path); err != nil {
			return err
		}
	}
	atomicfile.RemoveDrafts(path)
	p.writer.removeEmpty(filepath.Dir(path), record.Made)
	return p.Store.Forget(store.Change{Kind: store.ChangeFile, Target: path, ID: skill.Name})
}

// installBridge comes before its row, whose guard DSH evaluates only when it loads the row.
func (p *Pass) installBridge() {
	if !p.inAnyFile((*file).wants, BridgeID) {
		return
	}
	if found, _ := atomicfile.Read(p.BridgePath()); !bytes.Equal(found, bridge.Source()) {
		p.report(discover.FileFault(p.BridgePath(), atomicfile.Write(p.BridgePath(), bridge.Source(), 0o600)))
	}
}

// removeBridge keeps the plugin while a row that could not be taken out still loads it.
func (p *Pass) removeBridge() {
	needed := p.inAnyFile((*file).wants, BridgeID) || p.inAnyFile((*file).owns, BridgeID) && !p.withdrawing
	if !needed && paths.Exists(p.BridgePath()) {
		p.report(discover.FileFault(p.BridgePath(), atomicfile.Remove(p.BridgePath())))
	}
}

func (p *Pass) inAnyFile(has func(f *file, id string) bool, id string) bool {
	return slices.ContainsFunc(p.Layers, func(l *discover.Layer) bool { return has(p.file(l), id) })
}
