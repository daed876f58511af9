package gateway

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"aocitray/backend/aoci"
	"aocitray/backend/index"
	"aocitray/backend/store"
)

const (
	// A folder that takes longer to read is on a drive that is away.
	folderPatience = time.Second
	// DSH gives a server 30 seconds to start.
	listPatience = 25 * time.Second
	// retryAfter keeps an aoci that cannot serve from being started over and over.
	retryAfter = 20 * time.Second
)

func listKey(program aoci.Program, locale string) string { return program.SHA256 + " " + locale }

// savedTools holds aoci's tool lists by listKey.
type savedTools struct {
	Lists map[string]json.RawMessage `json:"lists"`
}

// toolList keeps aoci's tools in memory and on disk, because asking aoci takes a second.
type toolList struct {
	known *lastKnown

	mu sync.Mutex
	// locales has each project's language, by its folder.
	locales map[string]string
	// The last answer, and the listKey that it was for.
	key      string
	tools    []*mcp.Tool
	failure  error
	failedAt time.Time
}

// Tools returns the installed aoci's tools, in the language of the oldest project served.
// aoci is asked once for each of its versions and languages. The same list is the same slice.
func (g *Gateway) Tools(ctx context.Context) ([]*mcp.Tool, error) {
	program, err := g.known.current(ctx)
	if err != nil {
		return nil, err
	}
	l := g.tools
	l.mu.Lock()
	defer l.mu.Unlock()
	var root, locale string
	served, _ := g.Served()
	if len(served) > 0 {
		root = served[0].Root
		locale = l.localeOf(root)
	}
	key := listKey(program, locale)
	if key == l.key && (l.failure == nil || time.Since(l.failedAt) < retryAfter) {
		return l.tools, l.failure
	}
	var tools []*mcp.Tool
	if locale != "" {
		tools, err = l.load(ctx, program, locale, root)
	}
	if tools == nil {
		// aoci lists its tools in any folder, in its default language.
		tools, err = l.loadWithoutProject(ctx, program)
	}
	if ctx.Err() == nil {
		l.key, l.tools, l.failure, l.failedAt = key, tools, err, time.Now()
	}
	return tools, err
}

// localeOf gives "" for a project whose language cannot be read in time.
func (l *toolList) localeOf(root string) string {
	if locale, known := l.locales[root]; known {
		return locale
	}
	read := make(chan string, 1)
	go func() {
		config, _ := index.At(root).Config()
		read <- config.Locale
	}()
	select {
	case l.locales[root] = <-read:
	case <-time.After(folderPatience):
		l.locales[root] = ""
	}
	return l.locales[root]
}

func (l *toolList) loadWithoutProject(ctx context.Context, program aoci.Program) ([]*mcp.Tool, error) {
	empty := l.known.store.Path(store.NoProjectFolder)
	if err := os.MkdirAll(empty, 0o700); err != nil {
		return nil, err
	}
	return l.load(ctx, program, "", empty)
}

// load takes the list from the data folder, or else starts aoci in root to ask for it.
func (l *toolList) load(ctx context.Context, program aoci.Program, locale, root string) ([]*mcp.Tool, error) {
	doc := store.NewDoc(l.known.store, store.ToolsFile, func() savedTools { return savedTools{Lists: map[string]json.RawMessage{}} })
	var tools []*mcp.Tool
	saved, _ := doc.Read()
	if json.Unmarshal(saved.Lists[listKey(program, locale)], &tools) == nil && len(tools) > 0 {
		return tools, nil
	}
	ctx, cancel := context.WithTimeout(ctx, listPatience)
	defer cancel()
	program, err := l.known.verified(ctx)
	if err != nil {
		return nil, err
	}
	if err := index.At(root).FitForAoci(ctx); err != nil {
		return nil, err
	}
	tools, err = aoci.Handshake(ctx, program.In(root).ServerCommand())
	if err != nil {
		return nil, err
	}
	list, err := json.Marshal(tools)
	if err != nil {
		return nil, err
	}
	// A list that cannot be saved only costs the next start a moment.
	_ = doc.Update(func(saved *savedTools) {
		maps.DeleteFunc(saved.Lists, func(key string, _ json.RawMessage) bool { return !strings.HasPrefix(key, program.SHA256) })
		saved.Lists[listKey(program, locale)] = list
	})
	return tools, nil
}
