package aoci_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
)

// contract runs a test of our client against the stand-in. Given the real aoci, it is an agreement.
func contract(t *testing.T, test func(*testing.T, aoci.Program)) {
	if aocitest.Real() {
		agreement(t, test)
		return
	}
	machinetest.Isolate(t)
	test(t, aocitest.StandIn(t))
}

// agreement runs a test against the real aoci, and against the stand-in as each release.
// Without the real one it would only test the stand-in, so it is skipped.
func agreement(t *testing.T, test func(*testing.T, aoci.Program)) {
	if !aocitest.Real() {
		t.Skip("compares the stand-in with the real aoci: run with --real")
	}
	machinetest.Isolate(t)
	t.Run("real", func(t *testing.T) { test(t, aocitest.Program(t)) })
	for _, version := range []string{aocitest.RC5, aocitest.RC23, aocitest.V02} {
		t.Run(version, func(t *testing.T) { test(t, aocitest.As(t, version)) })
	}
}

// isReal guards what the real aoci must do, but no other test needs of the stand-in.
func isReal(program aoci.Program) bool { return program.Path == os.Getenv("AOCI_BIN") }

func verdict(t *testing.T, repo aoci.Repo) *aoci.Governance {
	t.Helper()
	report, err := repo.Check(t.Context())
	require.NoError(t, err)
	require.NotNil(t, report.Governance)
	return report.Governance
}

type edit func(*testing.T, aoci.Repo)

func write(path, content string) edit {
	return func(t *testing.T, repo aoci.Repo) { gittest.Write(t, repo.Root, path, content) }
}

func remove(path string) edit {
	return func(t *testing.T, repo aoci.Repo) { require.NoError(t, os.RemoveAll(filepath.Join(repo.Root, path))) }
}

func replace(path, old, with string) edit {
	return func(t *testing.T, repo aoci.Repo) {
		gittest.Write(t, repo.Root, path, strings.ReplaceAll(gittest.Read(t, repo.Root, path), old, with))
	}
}

func TestCheckVerdicts(t *testing.T) {
	type paths = []string
	states := map[string]struct {
		edit            edit
		result, finding string
		drift           aoci.CodeDrift
	}{
		"secret added":  {write(".env", "A=1\n"), "aligned", "", aoci.CodeDrift{}},
		"source CRLF":   {replace("src/a.go", "\n", "\r\n"), "aligned", "", aoci.CodeDrift{}},
		"edited":        {replace("src/a.go", "1", "7"), "authoring_required", "code_stale", aoci.CodeDrift{Stale: paths{"src/a.go"}}},
		"added":         {write("src/c.go", "package src\n"), "authoring_required", "code_missing", aoci.CodeDrift{Missing: paths{"src/c.go"}, Unbaselined: paths{"src/c.go"}}},
		"deleted":       {remove("src/b.go"), "blocked", "code_orphan", aoci.CodeDrift{Orphan: paths{"src/b.go"}}},
		"test edited":   {write("src/a_test.go", "package b\n"), "blocked", "observed_pending", aoci.CodeDrift{ObservedChanged: paths{"src/a_test.go"}}},
		"test added":    {write("src/b_test.go", "package b\n"), "blocked", "observed_pending", aoci.CodeDrift{ObservedNew: paths{"src/b_test.go"}}},
		"test deleted":  {remove("src/a_test.go"), "blocked", "observed_pending", aoci.CodeDrift{ObservedRemoved: paths{"src/a_test.go"}}},
		"index edited":  {replace(aoci.CodeFile, "Sample item", "Other item"), "blocked", "code_volume_unbaselined", aoci.CodeDrift{}},
		"baseline gone": {remove(aoci.BaselineFile), "blocked", "baseline_missing", aoci.CodeDrift{}},
		"config gone":   {remove(aoci.ConfigFile), "blocked", "scope_change_required", aoci.CodeDrift{}},
		"being written": {func(t *testing.T, repo aoci.Repo) { aocitest.BeginWrite(t, repo.Root) }, "blocked", "recovery_pending", aoci.CodeDrift{}},
		"scope edited": {func(t *testing.T, repo aoci.Repo) {
			require.NoError(t, repo.Exclude(t.Context(), aoci.Rule{ID: "no-src", Pattern: "src", Kind: "directory"}, "test"))
		}, "blocked", "scope_change_required", aoci.CodeDrift{}},
	}
	contract(t, func(t *testing.T, program aoci.Program) {
		for name, want := range states {
			t.Run(name, func(t *testing.T) {
				repo := program.In(aocitest.Indexed(t, program, "项目 one"))
				want.edit(t, repo)
				got := verdict(t, repo)
				assert.Equal(t, want.result, got.Result)
				assert.True(t, got.Has(want.finding) || want.finding == "" && len(got.Findings) == 0, got.Findings)
				assert.Equal(t, want.finding == "recovery_pending", got.RecoveryPending)
				assert.Equal(t, lists(want.drift), lists(got.CodeDrift))
				assert.Equal(t, 5, got.CodeEntryCount)
			})
		}
	})
}

func TestAnIndexWithWindowsLineEndsIsAligned(t *testing.T) {
	contract(t, func(t *testing.T, program aoci.Program) {
		repo := program.In(aocitest.Indexed(t, program, "one"))
		replace(aoci.CodeFile, "\n", "\r\n")(t, repo)
		got := verdict(t, repo)
		assert.Equal(t, "aligned", got.Result)
		if isReal(program) {
			assert.True(t, got.Has("code_volume_line_ending_only"), got.Findings)
		}
	})
}

func lists(d aoci.CodeDrift) (joined []string) {
	for _, list := range [][]string{d.Missing, d.Unbaselined, d.Stale, d.Orphan, d.ObservedNew, d.ObservedChanged, d.ObservedRemoved} {
		joined = append(joined, strings.Join(list, ","))
	}
	return joined
}

func requireRefusal(t *testing.T, err error, exit int, code string) {
	t.Helper()
	refusal := aoci.Refused(err)
	require.NotNil(t, refusal, "%v", err)
	require.Equal(t, []any{exit, code}, []any{refusal.Exit, refusal.Code}, refusal.Message)
}

func TestCheckRefusals(t *testing.T) {
	states := map[string]struct {
		edit edit
		exit int
		code string
	}{
		"no index":         {remove(aoci.RootFile), 3, "config"},
		"folder gone":      {remove("."), 3, "config"},
		"config corrupt":   {write(aoci.ConfigFile, "{"), 3, "config"},
		"baseline corrupt": {write(aoci.BaselineFile, "<<<<<<< HEAD\n"), 2, "invalid"},
		"volume gone":      {remove(aoci.CodeFile), 3, "config"},
	}
	contract(t, func(t *testing.T, program aoci.Program) {
		for name, want := range states {
			t.Run(name, func(t *testing.T) {
				repo := program.In(aocitest.Indexed(t, program, "one"))
				want.edit(t, repo)
				_, err := repo.Check(t.Context())
				requireRefusal(t, err, want.exit, want.code)
			})
		}
	})
}

func TestRoutineBlocksClear(t *testing.T) {
	contract(t, func(t *testing.T, program aoci.Program) {
		repo := program.In(aocitest.Indexed(t, program, "one"))
		remove("src/b.go")(t, repo)
		aocitest.CallTool(t, aocitest.Connect(t, program, repo.Root), aoci.RemoveTool, map[string]any{"path": "code:src/b.go"})
		write("src/a_test.go", "package other\n")(t, repo)
		require.NoError(t, repo.AcknowledgeTests(t.Context(), "Test"))
		gittest.Commit(t, repo.Root, "Tidy")

		got := verdict(t, repo)
		assert.Equal(t, "aligned", got.Result)
		assert.Equal(t, 4, got.CodeEntryCount)
		assert.Contains(t, gittest.Read(t, repo.Root, ".aoci/ledger.jsonl"), `"check"`)
		assert.Empty(t, gittest.Git(t, repo.Root, "status", "--porcelain"), "a check leaves Git clean")
	})
}
