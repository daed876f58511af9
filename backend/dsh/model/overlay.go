package model

import (
	_ "embed"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"aocitray/backend/platform/atomicfile"
)

//go:embed relay.mjs
var relayPlugin []byte

//go:embed noplugins.mjs
var noPluginsScript []byte

// These rows read a task from the command line and give it to an agent.
var agentRows = []string{"headless-startup", "headless-runner"}

// Later releases leave these off in headless, which then ignores keys and sign-ins saved in Desktop.
var accountRows = []string{"credentials", "authorization", "deepseek-account"}

// row is a row of a DSH patch, or its config. DSH skips an id that its release lacks.
type row = map[string]any

// writeOverlay saves the relay, and a patch that loads it in place of the agent. It returns the patch's path.
func writeOverlay(dir, marker string, saved Choice, disabled []string) (string, error) {
	plugin := filepath.Join(dir, "relay.mjs")
	if err := atomicfile.Write(plugin, relayPlugin, 0o600); err != nil {
		return "", err
	}
	var rows []row
	for _, id := range accountRows {
		rows = append(rows, row{"id": id, "disabled": false})
	}
	for _, id := range slices.Concat(agentRows, disabled) {
		rows = append(rows, row{"id": id, "disabled": true})
	}
	if saved.Model != "" {
		rows = append(rows, row{"id": modelRow, "config": row{"provider": saved.Provider, "model": saved.Model}})
	}
	// In later releases the policy waits for headless-startup unless it is told not to.
	policy := row{"mode": "read-only", "workspaceRoot": dir}
	rows = append(rows, row{"id": "sandbox-policy", "inject": []string{}, "config": policy})
	relay := row{"id": "aoci-tray-relay", "name": fileURL(plugin), "config": row{"marker": marker}}
	rows = append(rows, row{"insert": []row{relay}})

	// JSON is YAML in which no text can turn into code.
	text, err := json.MarshalIndent(rows, "", "  ")
	if err != nil {
		return "", err
	}
	overlay := filepath.Join(dir, "overlay.yml")
	return overlay, atomicfile.Write(overlay, text, 0o600)
}

// nodeOptions saves a script that makes the plugins do nothing, and returns the variable that loads it.
func nodeOptions(dir string, plugins []string) (string, error) {
	script := filepath.Join(dir, "noplugins.mjs")
	address := fileURL(script) + "?" + url.Values{"plugin": plugins}.Encode()
	variable := "NODE_OPTIONS=" + os.Getenv("NODE_OPTIONS") + " --import=" + address
	return variable, atomicfile.Write(script, noPluginsScript, 0o600)
}

func fileURL(path string) string {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	return address.String()
}
