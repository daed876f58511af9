package brief

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/git/gittest"
	"aocitray/backend/notes"
	"aocitray/backend/store"
)

// rig is a project whose index the test writes, with no aoci.
type rig struct {
	Service
	t       testing.TB
	project store.Project
	// entries holds each file's tags and fields, by path.
	entries map[string]string
}

const dictionary = "#[Tag dictionary: code]\n#A Layer: C-Code X-DevelopmentTooling O-运维交付\n"

func newRig(t testing.TB, entries map[string]string) *rig {
	files := map[string]string{aoci.RootFile: aoci.CodeFile, aoci.MetaFile: dictionary}
	for name := range entries {
		files[name] = "// " + name + "\n"
	}
	data := store.Open(t.TempDir())
	project := store.Project{Slug: "shop", Root: gittest.New(t, "shop", files), Notes: store.NotesPrivate}
	require.NoError(t, data.Projects.Update(func(projects *store.Projects) { projects.Items = []store.Project{project} }))
	r := &rig{Service: Service{Store: data, Notes: notes.New(data)}, t: t, project: project, entries: entries}
	r.writeIndex()
	return r
}

// writeIndex describes each file as newRig wrote it.
func (r *rig) writeIndex() {
	var volume strings.Builder
	baseline := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(r.entries)) {
		folder, _ := path.Split(name)
		fmt.Fprintf(&volume, "===/elsewhere/shop/%s===\n%s\n", folder, r.line(name))
		baseline[name] = map[string]string{"sha256": fmt.Sprintf("%x", sha256.Sum256([]byte("// "+name+"\n")))}
	}
	text, _ := json.Marshal(map[string]any{"files": baseline})
	r.write(aoci.CodeFile, volume.String())
	r.write(aoci.BaselineFile, string(text))
}

func (r *rig) line(name string) string { return path.Base(name) + r.entries[name] }

func (r *rig) write(name, text string) { gittest.Write(r.t, r.project.Root, name, text) }

func (r *rig) brief(folder string) string {
	r.t.Helper()
	text, err := r.Brief(r.t.Context(), Request{Project: r.project, Folder: folder})
	require.NoError(r.t, err)
	require.LessOrEqual(r.t, len(text), MaxBytes)
	require.Regexp(r.t, `\nindex: [0-9a-f]{16}$`, text)
	return text
}

func (r *rig) hash() string {
	text := r.brief("")
	return text[strings.LastIndexByte(text, ' ')+1:]
}

func (r *rig) changes(since string) CatchUp {
	r.t.Helper()
	changes, err := r.Changes(r.t.Context(), r.project.Root, since)
	require.NoError(r.t, err)
	return changes
}

func fields(tags, purpose string) string {
	return "[" + tags + "]: F:" + purpose + " | R:- | A:- | S:-"
}

// manyEntries is several times what a brief holds.
func manyEntries() map[string]string {
	entries := map[string]string{}
	for i := range 200 {
		entries[fmt.Sprintf("src/part%d/文件%03d.go", i%4, i)] = fields("CG5T", strings.Repeat("说明 <&> ", 15+i%20))
	}
	return entries
}
