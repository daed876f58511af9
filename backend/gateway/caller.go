package gateway

import (
	"context"
	"log/slog"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"aocitray/backend/fault"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
	"aocitray/backend/worktree"
)

const (
	// dshClient is the name that DSH gives in its greeting. It also finds a row that was written by hand.
	dshClient = "dsh-mcp-client"
	// A client that has not named its roots by then counts as having none.
	rootsPatience = 3 * time.Second
)

// Route is Resolve for a caller that may have shown where it works: by its roots, or by the
// folder in which it started us. An empty name then means the project that is there.
// caller is nil for a shell.
func (g *Gateway) Route(ctx context.Context, name string, caller *mcp.ServerSession) (store.Project, error) {
	if name == "" {
		return g.projectOfCaller(ctx, caller)
	}
	projects, err := g.known.projects()
	if err != nil {
		return store.Project{}, err
	}
	if named, isSlug := projects.BySlug(name); isSlug {
		// An agent that works in a worktree must not write to the main folder's index by its slug.
		if len(worktree.Of(projects, named)) > 0 {
			here, err := g.projectOfCaller(ctx, caller)
			if err == nil && here.Slug == named.Slug {
				return here, nil
			}
		}
		return g.Resolve(name)
	}
	// Only a shell's folder is surely the one that a relative path starts from. A mistyped slug
	// must not pass for a file in it.
	fromShell := filepath.Join(g.options.Folder, name)
	if g.options.OneCall && !filepath.IsAbs(name) && paths.Exists(fromShell) {
		return g.Resolve(fromShell)
	}
	return g.Resolve(name)
}

// projectOfCaller finds the one project in which the caller works.
func (g *Gateway) projectOfCaller(ctx context.Context, caller *mcp.ServerSession) (store.Project, error) {
	if isDSH(caller) {
		return store.Project{}, fault.New("gateway_project_needed")
	}
	if roots := rootsOf(ctx, caller); len(roots) > 0 {
		return g.projectAmong(roots)
	}
	project, err := g.Resolve(g.options.Folder)
	// Many clients start their servers in a folder that has nothing to do with the work.
	if fault.Code(err) == fault.GatewayNotAttached && !g.options.OneCall {
		return store.Project{}, fault.New("gateway_project_needed")
	}
	return project, err
}

// projectAmong never chooses between two projects, not even when one of them is paused.
func (g *Gateway) projectAmong(roots []string) (store.Project, error) {
	var found []string
	for _, root := range roots {
		project, err := g.find(root)
		if err == nil && !slices.Contains(found, project.Root) {
			found = append(found, project.Root)
		}
	}
	switch len(found) {
	case 0:
		return g.Resolve(roots[0])
	case 1:
		return g.Resolve(found[0])
	}
	return store.Project{}, fault.New("gateway_project_ambiguous", "paths", strings.Join(found, ", "))
}

// isDSH finds the one client whose own folder says nothing about its conversations.
func isDSH(caller *mcp.ServerSession) bool {
	if caller == nil {
		return false
	}
	greeting := caller.InitializeParams()
	return greeting != nil && greeting.ClientInfo != nil && greeting.ClientInfo.Name == dshClient
}

// rootsOf asks a client for its folders. It asks each time, so a change of folder counts at once.
//
//nolint:staticcheck // MCP is retiring roots, but the versions that we speak have them.
func rootsOf(ctx context.Context, caller *mcp.ServerSession) (folders []string) {
	if caller == nil {
		return nil
	}
	greeting := caller.InitializeParams()
	if greeting == nil || greeting.Capabilities == nil || greeting.Capabilities.RootsV2 == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, rootsPatience)
	defer cancel()
	answer, err := caller.ListRoots(ctx, nil)
	if err != nil {
		slog.Warn("the client did not name its roots", "error", err)
		return nil
	}
	for _, root := range answer.Roots {
		if root != nil {
			folders = append(folders, folderOf(root.URI))
		}
	}
	return folders
}

// folderOf turns a root's address into a path. Anything else, such as the plain path that some
// clients send, is returned as it is.
func folderOf(address string) string {
	link, err := url.Parse(address)
	if err != nil || link.Scheme != "file" {
		return address
	}
	if link.Host != "" && link.Host != "localhost" {
		return filepath.FromSlash("//" + link.Host + link.Path)
	}
	// On Windows the path is "/C:/code".
	if onDrive := strings.TrimPrefix(link.Path, "/"); filepath.IsAbs(onDrive) {
		return filepath.FromSlash(onDrive)
	}
	return filepath.FromSlash(link.Path)
}
