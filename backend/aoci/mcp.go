package aoci

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"aocitray/backend/buildinfo"
	"aocitray/backend/fault"
	"aocitray/backend/platform/proc"
)

// The tools that change entries.
const (
	MaintainTool = "aoci_maintain"
	UpdateTool   = "aoci_update_entry"
	RemoveTool   = "aoci_remove_entry"
)

// Text joins the text of a tool's result.
func Text(result *mcp.CallToolResult) string {
	var parts []string
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			parts = append(parts, text.Text)
		}
	}
	return strings.Join(parts, "\n")
}

// ToolNames are the nine tools that every aoci offers.
func ToolNames() []string {
	return []string{
		"aoci_get_entries", "aoci_header", "aoci_maintain", "aoci_overview", "aoci_remove_entry",
		"aoci_report", "aoci_rules", "aoci_search", "aoci_update_entry",
	}
}

// ServerCommand prepares "aoci mcp" for the repository.
func (r Repo) ServerCommand() *exec.Cmd {
	offerGit()
	return proc.Command(r.Program.Path, "--repo", r.Root, "mcp")
}

// RunningServer is a running MCP server.
type RunningServer struct {
	*mcp.ClientSession
	// Exited is closed once the process has ended.
	Exited <-chan struct{}
}

// NewClient returns an MCP client that introduces itself as us. options may be nil.
func NewClient(options *mcp.ClientOptions) *mcp.Client {
	return mcp.NewClient(&mcp.Implementation{Name: "aoci-tray", Version: buildinfo.Version}, options)
}

// Connect starts a server and greets it. Closing the session only closes the server's input:
// the SDK's own command transport would go on to kill it, perhaps in mid-write.
func Connect(ctx context.Context, client *mcp.Client, cmd *exec.Cmd) (*RunningServer, error) {
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, fault.Wrap(err, fault.AociWontStart, "path", cmd.Path)
	}
	exited := make(chan struct{})
	go func() {
		// Not cmd.Wait, which would close the output before its last answer is read.
		_, _ = cmd.Process.Wait()
		close(exited)
	}()
	session, err := client.Connect(ctx, &mcp.IOTransport{Reader: drained{stdout}, Writer: stdin}, nil)
	if err != nil {
		// It has been asked nothing, so it is not writing.
		_ = cmd.Process.Kill()
		<-exited
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, fault.Wrap(err, fault.AociHandshake)
	}
	return &RunningServer{ClientSession: session, Exited: exited}, nil
}

// drained is a server's output, which is read to its end before it is closed. On Windows, closing
// a pipe can wait for the read that is pending on it, while the server waits for its input to close.
type drained struct{ io.ReadCloser }

func (d drained) Close() error {
	go func() {
		_, _ = io.Copy(io.Discard, d.ReadCloser)
		_ = d.ReadCloser.Close()
	}()
	return nil
}

// Stop closes the server's input and waits until it has ended, or ctx has.
func (s *RunningServer) Stop(ctx context.Context) {
	_ = s.Close()
	select {
	case <-s.Exited:
	case <-ctx.Done():
	}
}

// Handshake starts a server as DSH would, and returns its tools, which must include aoci's nine.
func Handshake(ctx context.Context, cmd *exec.Cmd) ([]*mcp.Tool, error) {
	session, err := Connect(ctx, NewClient(nil), cmd)
	if err != nil {
		return nil, err
	}
	defer session.Stop(ctx)
	var tools []*mcp.Tool
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return nil, fault.Wrap(err, fault.AociHandshake)
		}
		tools = append(tools, tool)
	}
	for _, name := range ToolNames() {
		if !slices.ContainsFunc(tools, func(tool *mcp.Tool) bool { return tool.Name == name }) {
			return nil, fault.Wrap(fmt.Errorf("%s is not among its %d tools", name, len(tools)), fault.AociHandshake)
		}
	}
	return tools, nil
}
