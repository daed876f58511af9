package job

import (
	"context"
	_ "embed"
	"os"

	"aocitray/backend/git"
	"aocitray/backend/store"
)

//go:embed guard.mjs
var guardPlugin []byte

const (
	profile = "headless"
	// The shared row's name, so that the bridge and the prompt hold for jobs too.
	serverName = "aoci-tray"
	modelRow   = "agent-default-model"
	runnerRow  = "headless-runner"
	// Nobody waits on a job's call, and one that DSH gave up on would be paid for twice.
	toolTimeoutMS = 15 * 60 * 1000
)

// Later releases leave these off in headless, which then ignores keys and sign-ins saved in Desktop.
var accountRows = []string{"credentials", "authorization", "deepseek-account"}

// The guard refuses these tools anyway; off, they cost no tokens either. "permission" would let
// a default saved in DSH's settings lift the read-only sandbox.
var rowsAJobLacks = []string{
	"permission", "tool-bash", "tool-pwsh", "tool-jobs", "tool-str-replace-editor", "tool-web", "tool-skill",
	"tool-goal", "tool-ralph", "tool-workflow", "tool-subagent", "tool-subagent-fork", "session-title-llm",
}

// row is a row of a DSH patch, or its config. DSH skips an id that its release lacks.
type row = map[string]any

func insert(id, plugin string, config row) row {
	return row{"insert": []row{{"id": id, "name": plugin, "config": config}}}
}

func setDisabled(disabled bool, ids ...string) (rows []row) {
	for _, id := range ids {
		rows = append(rows, row{"id": id, "disabled": disabled})
	}
	return rows
}

// commonRows are in every DSH that we start: the person's account, and no other project.
func (r *Runner) commonRows(choice Choice) []row {
	rows := append(setDisabled(false, accountRows...), setDisabled(true, r.DSH.ToolRowIDs(r.home(), profile)...)...)
	if choice.Provider != "" && choice.Model != "" {
		rows = append(rows, row{"id": modelRow, "config": choice})
	}
	return rows
}

// writeOverlay confines DSH to one project and gives it its task, which so passes through no shell.
func (r *Runner) writeOverlay(ctx context.Context, w workspace, p store.Project, choice Choice, task string, tokenLimit int64) (string, error) {
	closed, err := closedPaths(ctx, git.Repo{Root: p.Root})
	if err != nil {
		return "", err
	}
	spill := w.file("spill")
	rows := append(r.commonRows(choice), setDisabled(true, rowsAJobLacks...)...)
	rows = append(rows,
		row{"id": "sandbox-policy", "config": row{"mode": "read-only", "workspaceRoot": string(w)}},
		row{"id": "spill-local", "config": row{"root": spill}},
		row{"id": runnerRow, "inject": []string{"headlessStartup", "aociTrayJobGuard"}, "config": row{"task": task}},
		insert("aoci-tray-job-server", "@deepseek-ai/dsh-mcp-client", row{
			"serverName": serverName, "transport": "stdio", "command": r.DSH.Self, "cwd": r.Store.Dir,
			"args":              []string{"mcp", "--only", p.Slug, "--stop-file", w.stopFile()},
			"env":               row{"AOCI_TRAY_HOME": r.Store.Dir},
			"toolCallTimeoutMs": toolTimeoutMS, "failOnStartupError": true,
		}),
	)
	return w.prepare(rows, guardPlugin, row{
		"root": p.Root, "closed": closed, "spill": spill, "stopFile": w.stopFile(), "usageFile": w.usageFile(),
		"tools": "mcp__" + serverName + "__", "owner": os.Getpid(), "tokenLimit": tokenLimit,
	})
}
