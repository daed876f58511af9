package browsertest

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/atlas"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest/traytest"
)

const sampleDictionary = `#[Tag dictionary: code]
#A Layer: C-Shared E-Pages A-Flows D-BusinessRules P-Persistence I-OtherServices
#B Module: G-General B-Orders U-Customers D-Stock
#C Importance: 9-vital 8-major 7-weighty 6-notable 5-middling 4-modest 3-minor 2-slight 1-trivial
#E Scale: S-short100-200 T-tiny<100
`

// sampleEntry gives the sample files varied tags and relations. The admin folder's entries all read
// the same, and some name a file that is not there.
func sampleEntry(i, count int) string {
	file := samplePath(i)
	name := strings.TrimSuffix(path.Base(file), ".ts")
	purpose := fmt.Sprintf("Keeps %s %s in step with each order", path.Dir(file), name)
	related := fmt.Sprintf("code:%s,code:%s", samplePath((i+1)%count), samplePath((i*7+3)%count))
	if path.Dir(file) == "admin" {
		purpose = "Sample"
	}
	if i%40 == 8 {
		related += ",code:legacy/totals.ts"
	}
	return fmt.Sprintf("%s[%c%c%dS]: F:%s | R:%s | A:%s%d,Order | S:Totals are in cents; <b>never</b> round twice",
		path.Base(file), "DEPIDAC"[i%11%7], "BUD"[i%3], 1+i*5%9, purpose, related, name, i)
}

func (m *machine) madeUpIndex(name string, count int) (root string) {
	entries := map[string]string{}
	for i := range count {
		entries[samplePath(i)] = sampleEntry(i, count)
	}
	root = gittest.New(m.T, name, sampleFiles(count))
	require.NoError(m.T, m.Aoci.In(root).Init(m.T.Context(), "en-US"))
	// The stand-in writes no dictionary.
	if meta := gittest.Read(m.T, root, aoci.MetaFile); !strings.Contains(meta, "#A Layer") {
		gittest.Write(m.T, root, aoci.MetaFile, meta+sampleDictionary)
	}
	require.NoError(m.T, m.Aoci.In(root).Scan(m.T.Context()))
	aocitest.FillWith(m.T, m.Aoci, root, func(c aocitest.Candidate) string {
		if entry, exists := entries[c.Path]; exists {
			return entry
		}
		return aocitest.Placeholder(c)
	})
	gittest.Commit(m.T, root, "Add the index")
	return root
}

// AOCI_TRAY_TEST_REPOSITORY names a repository with an index of its own, which is cloned and used
// in place of the made-up one. That needs the real aoci, in AOCI_BIN.
func TestAPersonBrowsesTheIndexRewritesAnEntryAndSeesItsCost(t *testing.T) {
	m := newMachine(t)
	m.Aoci = aocitest.Program(t)
	m.WithAoci()
	dshtest.OnPath(t)
	m.skipFirstRun()
	repository := os.Getenv("AOCI_TRAY_TEST_REPOSITORY")
	root := filepath.Join(t.TempDir(), "shop")
	if repository == "" {
		root = m.madeUpIndex("shop", 90)
	} else {
		gittest.Git(t, repository, "clone", "--quiet", ".", root)
	}
	items, err := atlas.Read(root)
	require.NoError(t, err)
	subject, neighbour := relatedPair(t, items)
	gittest.Write(t, root, neighbour.Path, gittest.Read(t, root, neighbour.Path)+"\n")
	m.command("attach", root)
	m.Must("set", "shop", "notes=private")
	m.Must("call", "note_publish", fmt.Sprintf(
		`{"project": "shop", "title": "Mind the lock", "summary": "Callers hold it", "body": "Always", "files": [%q]}`, subject.Path))
	type listing struct{ Entries []atlas.Inspected }
	before := traytest.JSON[listing](m.Machine, 0, "entries", "shop", subject.Path).Entries
	require.Len(t, before, 1)

	const hint, purpose = "Say who calls it", "Answers the zebra crossing of every caller"
	var asked atomic.Int32
	dshtest.NewModel(t, func(request dshtest.Request) dshtest.Step {
		return dshtest.Say(dshtest.Answer(request.Files(), func(file dshtest.File) string {
			asked.Add(1)
			assert.Equal(t, subject.Path, file.Path)
			assert.Contains(t, file.Text, hint)
			return strings.Replace(before[0].Entry, subject.Purpose, purpose, 1)
		}))
	})

	m.drive("index", map[string]any{
		"subject": subject, "neighbour": neighbour, "hint": hint, "purpose": purpose, "madeUp": repository == "",
	})

	assert.EqualValues(t, 1, asked.Load(), "the undo asks no model")
	assert.Equal(t, before, traytest.JSON[listing](m.Machine, 0, "entries", "shop", subject.Path).Entries, "the rewrite was undone")
	assert.True(t, traytest.JSON[listing](m.Machine, 0, "entries", "shop", neighbour.Path).Entries[0].Stale)
}

// relatedPair picks the most important small file in a folder whose entry names another such file.
func relatedPair(t *testing.T, items []atlas.Item) (subject, neighbour atlas.Item) {
	suitable := map[string]atlas.Item{}
	for _, item := range items {
		if strings.Contains(item.Path, "/") && item.Size < 20_000 && item.Purpose != "Sample" {
			suitable[item.Path] = item
		}
	}
	for _, item := range items {
		if suitable[item.Path].Rank <= subject.Rank || len(item.Related) == 0 {
			continue
		}
		if named, exists := suitable[item.Related[0]]; exists && named.Path != item.Path {
			subject, neighbour = item, named
		}
	}
	require.NotEmpty(t, subject.Path, "no entry names another file")
	return subject, neighbour
}
