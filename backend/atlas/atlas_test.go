package atlas_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/atlas"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/index"
	"aocitray/backend/store"
)

// indexed makes a project whose entries have these purposes and relations. The others get placeholders.
func indexed(t *testing.T, files map[string]string, fields map[string][2]string) string {
	// The real aoci reads the older forms of a relation, but will not write them.
	program := aocitest.StandIn(t)
	root := gittest.New(t, "shop", files)
	require.NoError(t, program.In(root).Init(t.Context(), "en-US"))
	require.NoError(t, program.In(root).Scan(t.Context()))
	aocitest.FillWith(t, program, root, func(c aocitest.Candidate) string {
		if chosen, exists := fields[c.Path]; exists {
			return c.Entry(chosen[0], chosen[1])
		}
		return aocitest.Placeholder(c)
	})
	gittest.Commit(t, root, "Add the index")
	return root
}

func standings(t *testing.T, root, under string) map[string]atlas.Condition {
	inspected, err := atlas.Inspect(t.Context(), root, under)
	require.NoError(t, err)
	byPath := map[string]atlas.Condition{}
	for _, entry := range inspected {
		assert.Equal(t, entry.State == atlas.Changed || entry.State == atlas.Removed, entry.Stale)
		byPath[entry.Path] = entry.Condition
	}
	return byPath
}

func TestFreshnessAndGoneRelationsComeFromTheDisk(t *testing.T) {
	root := indexed(t, map[string]string{
		"src/cart.go": "cart\n", "src/付款.go": "pay\n", "src/old.go": "old\n", "src/crlf.go": "a\nb\n", "srcs/x.go": "x\n", "far/away.go": "far\n",
	}, map[string][2]string{
		"src/cart.go": {"Holds the cart", "付款.go,code:src/old.go,src/never.go,code:far/away.go,net/http,gopkg.in/yaml.v3,code:../outside.go"},
	})
	items, err := atlas.Read(root)
	require.NoError(t, err)
	cart := items[3]
	require.Equal(t, "src/cart.go", cart.Path)
	assert.Equal(t, []any{int64(5), 5, "Holds the cart", "src/付款.go"}, []any{cart.Size, cart.Rank, cart.Purpose, cart.Related[0]})

	gittest.Git(t, root, "sparse-checkout", "set", "src", "srcs", ".aoci")
	gittest.Write(t, root, "src/付款.go", "PAY\n")
	gittest.Write(t, root, "src/crlf.go", "a\r\nb\r\n")
	require.NoError(t, os.Remove(filepath.Join(root, "src/old.go")))

	want := map[string]atlas.Condition{
		"src/cart.go": {Path: "src/cart.go", State: atlas.Fresh, Gone: []string{"src/old.go", "src/never.go"}},
		"src/crlf.go": {Path: "src/crlf.go", State: atlas.Fresh},
		"src/old.go":  {Path: "src/old.go", State: atlas.Removed},
		"src/付款.go":   {Path: "src/付款.go", State: atlas.Changed},
	}
	for _, typed := range []string{"src", "./src/", filepath.Join(root, "src")} {
		assert.Equal(t, want, standings(t, root, typed), typed)
	}
	assert.Equal(t, atlas.Unknown, standings(t, root, "")["far/away.go"].State, "a sparse checkout removes nothing")
	assert.Empty(t, standings(t, root, "../shop"))

	gittest.Write(t, root, ".aoci/config.json", `{"line_ending_tolerance": false}`)
	assert.Equal(t, atlas.Changed, standings(t, root, "")["src/crlf.go"].State)

	gittest.Write(t, root, ".aoci/baseline.json", "{")
	assert.Equal(t, atlas.Unknown, standings(t, root, "")["src/cart.go"].State, "without a baseline nothing is fresh")

	_, err = atlas.Read(filepath.Join(root, "unplugged"))
	assert.Equal(t, fault.FolderMissing, fault.Code(err))
}

func TestManyEntriesWithOnePurposeDeserveALookUnlessTheirFilesAreCopies(t *testing.T) {
	files, fields := map[string]string{}, map[string][2]string{}
	add := func(name, content, purpose string) { files[name], fields[name] = content, [2]string{purpose, "-"} }
	for i, purpose := range []string{"Sample", "sample", "Sample.", "Sample", "Sample"} {
		add(fmt.Sprintf("lazy%d.go", i), fmt.Sprint("lazy ", i), purpose)
		add(fmt.Sprintf("copy%d/init.py", i), "pass\n", "Marks a package")
		add(fmt.Sprintf("few%d.go", i), fmt.Sprint("few ", i), fmt.Sprint("Shared by ", i/4))
	}
	root := indexed(t, files, fields)

	all := standings(t, root, "")
	assert.Equal(t, []int{4, 0, 0}, []int{all["lazy1.go"].Alike, all["copy0/init.py"].Alike, all["few0.go"].Alike})
	assert.Equal(t, 4, standings(t, root, "lazy2.go")["lazy2.go"].Alike, "the others count, asked for or not")
}

func TestATableGoesByTheSchemaThatWasLastRead(t *testing.T) {
	root := t.TempDir()
	hashes := func(pairs ...string) string {
		var list []map[string]string
		for i := 0; i < len(pairs); i += 2 {
			list = append(list, map[string]string{"object_ref": "database://shop/public/" + pairs[i], "table_evidence_sha256": pairs[i+1]})
		}
		text, err := json.Marshal(list)
		require.NoError(t, err)
		return string(text)
	}
	gittest.Write(t, root, "aoci.database.txt", "===database://shop/public/===\n"+
		"a[EB5T]: F:A | R:database://shop/public/c,database://other/public/x | A:- | S:-\nb[EB5T]: F:B | R:- | A:- | S:-\nc[EB5T]: F:C | R:- | A:- | S:-\n")
	gittest.Write(t, root, ".aoci/baseline.json", `{"database_cognition": {"entries": `+hashes("a", "1", "b", "2", "c", "3")+`}}`)
	assert.Equal(t, atlas.Unknown, standings(t, root, "database://")["database://shop/public/a"].State)

	gittest.Write(t, root, ".aoci/database/evidence/shop/snapshot.json", `{"tables": `+hashes("a", "1", "b", "new")+`}`)
	all := standings(t, root, "database://shop")
	assert.Equal(t, atlas.Fresh, all["database://shop/public/a"].State)
	assert.Equal(t, []string{"database://shop/public/c"}, all["database://shop/public/a"].Gone)
	assert.Equal(t, atlas.Changed, all["database://shop/public/b"].State)
	assert.Equal(t, atlas.Removed, all["database://shop/public/c"].State)
}

func TestVersionsComeFromGitAndTheFolder(t *testing.T) {
	root := indexed(t, map[string]string{"cart.go": "1\n"}, map[string][2]string{"cart.go": {"First", "-"}})
	for _, purpose := range []string{"First", "Second"} {
		gittest.Commit(t, root, "Save")
		gittest.Write(t, root, "cart.go", purpose)
		aocitest.FillWith(t, aocitest.StandIn(t), root, func(c aocitest.Candidate) string { return c.Entry(purpose, "-") })
	}
	s := store.Open(t.TempDir())

	versions, err := atlas.Versions(t.Context(), s, index.NewGate(s, nil), root, "cart.go")

	require.NoError(t, err)
	require.Len(t, versions, 2, "an entry that outlived an edit is one version")
	assert.Equal(t, []any{"Second", true, "First", false}, []any{versions[0].Purpose, versions[0].Current, versions[1].Purpose, versions[1].Current})
}
