package aocitest

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/platform/digest"
)

// Candidate is a file or a table that wants an entry.
type Candidate struct {
	// Domain is "code" or "database". Only code has a Path and a SourceSHA256.
	Domain        string `json:"domain"`
	ObjectRef     string `json:"object_ref"`
	Path          string `json:"path"`
	SourceSHA256  string `json:"source_sha256"`
	CandidateID   string `json:"candidate_id"`
	ExistingEntry string `json:"existing_entry"`
}

// Entry is a valid placeholder for the candidate, with a description and relations ("-" for none).
func (c Candidate) Entry(description, relations string) string {
	if c.Domain == "database" {
		return fmt.Sprintf("%s[EB5T]: F:%s | R:%s | A:- | S:-", path.Base(c.ObjectRef), description, relations)
	}
	return fmt.Sprintf("%s[CG5T]: F:%s | R:%s | A:- | S:-", path.Base(c.Path), description, relations)
}

// Placeholder is an entry that differs for each revision of its subject.
func Placeholder(c Candidate) string {
	return c.Entry(fmt.Sprintf("Sample item at revision %.6s", c.SourceSHA256+c.CandidateID), "-")
}

// Maintenance is the answer of aoci_maintain.
type Maintenance struct {
	Result     string      `json:"result"`
	Aligned    bool        `json:"aligned"`
	Candidates []Candidate `json:"candidates"`
	// Orphans are each passed to aoci_remove_entry as "path".
	Orphans  []string `json:"orphan_remove_candidates"`
	CodePlan struct {
		BatchID string `json:"batch_id"`
	} `json:"code_plan"`
	DatabasePlan struct {
		BatchID string `json:"batch_id"`
	} `json:"database_plan"`
}

// ParseMaintenance reads the text that aoci_maintain returned.
func ParseMaintenance(text string) (m Maintenance, err error) {
	err = json.Unmarshal([]byte(text), &m)
	return m, err
}

// Update returns the arguments of aoci_update_entry, with entries from write (Placeholder will do).
// It returns nil when there is nothing to write.
func (m Maintenance) Update(write func(Candidate) string) map[string]any {
	if len(m.Candidates) == 0 {
		return nil
	}
	arguments := map[string]any{}
	var entries []map[string]string
	for _, c := range m.Candidates {
		entry := map[string]string{"candidate_id": c.CandidateID, "new_entry": write(c)}
		if c.Domain == "database" {
			arguments["batch_id"], entry["object_ref"] = m.DatabasePlan.BatchID, c.ObjectRef
		} else {
			arguments["code_batch_id"], entry["path"], entry["source_sha256"] = m.CodePlan.BatchID, c.Path, c.SourceSHA256
		}
		entries = append(entries, entry)
	}
	arguments["entries"] = entries
	return arguments
}

// Connect starts the repository's MCP server, which stops when the test ends.
func Connect(t testing.TB, program aoci.Program, root string) *aoci.RunningServer {
	t.Helper()
	session, err := aoci.Connect(t.Context(), aoci.NewClient(nil), program.In(root).ServerCommand())
	require.NoError(t, err)
	t.Cleanup(func() { session.Stop(context.Background()) })
	return session
}

// CallTool returns the text of a call that must succeed.
func CallTool(t testing.TB, session *aoci.RunningServer, name string, arguments map[string]any) string {
	t.Helper()
	if arguments == nil {
		arguments = map[string]any{}
	}
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments})
	require.NoError(t, err)
	text := aoci.Text(result)
	require.False(t, result.IsError, text)
	return text
}

// Fill does a model's work: it drops orphans and writes placeholders until none is wanted.
func Fill(t testing.TB, program aoci.Program, root string) {
	t.Helper()
	FillWith(t, program, root, Placeholder)
}

// FillWith is Fill with entries from write.
func FillWith(t testing.TB, program aoci.Program, root string, write func(Candidate) string) {
	t.Helper()
	session := Connect(t, program, root)
	defer session.Stop(t.Context())
	for {
		m, err := ParseMaintenance(CallTool(t, session, "aoci_maintain", nil))
		require.NoError(t, err)
		update := m.Update(write)
		if update == nil && len(m.Orphans) == 0 {
			return
		}
		if update != nil {
			// An old aoci counts as missing even the files that must not get an entry.
			if apply(t, session, update) > aoci.MostEntriesInAnUpdate && program.Version != RC5 {
				fillMissing(t, program.In(root), session, write)
			}
			continue
		}
		for _, orphan := range m.Orphans {
			CallTool(t, session, "aoci_remove_entry", map[string]any{"path": orphan})
		}
	}
}

// apply sends an update that must be taken, and returns how many entries are still wanted.
func apply(t testing.TB, session *aoci.RunningServer, update map[string]any) (remaining int) {
	t.Helper()
	text := CallTool(t, session, aoci.UpdateTool, update)
	require.Contains(t, text, `"status":"applied"`)
	var answer struct{ Remaining int }
	require.NoError(t, json.Unmarshal([]byte(text), &answer))
	return answer.Remaining
}

// fillMissing writes first entries in the largest updates that aoci takes. Each call makes aoci
// compare the whole repository, so its own small batches are slow in a large one.
func fillMissing(t testing.TB, repo aoci.Repo, session *aoci.RunningServer, write func(Candidate) string) {
	t.Helper()
	report, err := repo.Check(t.Context())
	require.NoError(t, err)
	for files := range slices.Chunk(report.Governance.CodeDrift.Missing, aoci.MostEntriesInAnUpdate) {
		var entries []aoci.NewEntry
		for _, file := range files {
			hash, err := digest.File(filepath.Join(repo.Root, file))
			require.NoError(t, err)
			entry := write(Candidate{Domain: "code", ObjectRef: "code:" + file, Path: file, SourceSHA256: hash})
			entries = append(entries, aoci.NewEntry{Text: entry, Path: file, SHA256: hash})
		}
		apply(t, session, map[string]any{"entries": entries})
	}
}
