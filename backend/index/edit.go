package index

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
)

// SetNumber changes one top-level number of the configuration, and no other byte. It is only for
// a key that aoci leaves to be edited by hand, having no command for it. Call it inside Gate.Change.
func (f Files) SetNumber(key string, value int) error {
	if err := f.RefuseLinks(); err != nil {
		return err
	}
	text, err := f.text(aoci.ConfigFile)
	if err != nil {
		return err
	}
	member := fmt.Sprintf("%q: %d", key, value)
	existing := regexp.MustCompile(regexp.QuoteMeta(strconv.Quote(key)) + `\s*:\s*\d+`)
	edited := existing.ReplaceAllLiteral(text, []byte(member))
	if !existing.Match(text) {
		edited = bytes.Replace(text, []byte("{"), []byte("{\n  "+member+","), 1)
	}
	if !json.Valid(edited) {
		return fault.New(fault.IndexDamaged)
	}
	return f.Put(aoci.ConfigFile, edited)
}

// Put replaces a file. Call it only inside Gate.Hold.
func (f Files) Put(name string, data []byte) error {
	// aoci would take a draft that a killed writer of ours left for one of the project's files.
	atomicfile.RemoveDrafts(f.Path(name))
	return atomicfile.Write(f.Path(name), data, 0o644)
}

// Remove deletes a file, if it is there. Call it only inside Gate.Hold.
func (f Files) Remove(name string) error {
	atomicfile.RemoveDrafts(f.Path(name))
	return atomicfile.Remove(f.Path(name))
}
