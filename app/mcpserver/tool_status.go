package mcpserver

import (
	"context"

	"aocitray/backend/fault"
)

func init() {
	register(tool[struct{}]{
		Name:        "aoci_status",
		Description: "The index's last known state and drift, at once, and the command line of aoci itself.",
		Run:         status,
	})
}

func status(ctx context.Context, call toolCall, _ struct{}) (string, error) {
	var answer struct {
		report
		Aoci struct {
			Version string `json:"version,omitempty"`
			// Command is the program and its first arguments; aoci's own command goes after them.
			Command []string `json:"command,omitempty"`
			Problem string   `json:"problem,omitempty"`
		} `json:"aoci"`
	}
	states, err := call.Store.States.Read()
	last := states.Of(call.Project.Slug)
	if err != nil {
		last.Problem = fault.From(err)
	}
	answer.report = newReport(call, last)
	if program, err := call.Gateway.Program(ctx); err != nil {
		answer.Aoci.Problem = fault.From(err).Text(call.Store.Lang())
	} else {
		answer.Aoci.Version, answer.Aoci.Command = program.Version, []string{program.Path, "--repo", call.Project.Root}
	}
	return asJSON(answer)
}
