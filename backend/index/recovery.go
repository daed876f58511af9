package index

import (
	"context"
	"encoding/json"
	"io/fs"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/platform/paths"
	"aocitray/backend/platform/wait"
	"aocitray/backend/progress"
	"aocitray/backend/store"
)

const (
	// aoci takes over a dead writer's lock once that is a minute old.
	aociLockLife = 61 * time.Second
	aociLockFile = ".aoci/lock"
)

// notedWrite is a call that was about to be sent. Its file exists until the write is known to be over.
type notedWrite struct {
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
}

func (g *Gate) notePath(root string) string {
	return g.store.Path(store.WritesFolder, Key(root)+".json")
}

// admit readies the repository for a write, and notes that write. It needs the gate's lock.
func (g *Gate) admit(ctx context.Context, root string, write notedWrite) error {
	files := At(root)
	if err := g.finishNotedWrite(ctx, root); err != nil {
		return err
	}
	// aoci would take this write, and could then never finish the interrupted one.
	if err := g.refuseOpenWrite(root); err != nil {
		return err
	}
	if err := files.FitForAoci(ctx); err != nil {
		return err
	}
	if err := files.refuseRemovingHidden(ctx, write); err != nil {
		return err
	}
	if len(files.receipts()) > 0 {
		// This write was begun without us, by an aoci that may still be at work on it.
		if err := files.awaitAociLock(ctx); err != nil {
			return err
		}
	}
	if len(files.receipts()) > 0 {
		// Only that write's author can finish it, perhaps with this call. A note of ours would
		// claim the receipt, and then refuse the author's next try.
		return ctx.Err()
	}
	if err := g.note(root, write); err != nil && !isUnwritable(err) {
		return err
	}
	return ctx.Err()
}

// refuseOpenWrite fails if a noted write is still open after finishNotedWrite.
func (g *Gate) refuseOpenWrite(root string) error {
	if paths.Exists(g.notePath(root)) && len(At(root).receipts()) > 0 {
		return fault.New(fault.WriteInterrupted)
	}
	return nil
}

func (g *Gate) note(root string, write notedWrite) error {
	if write.Tool == aoci.UpdateTool {
		if err := g.ensureBackup(root); err != nil {
			return err
		}
	}
	data, err := json.Marshal(write)
	if err != nil {
		return err
	}
	return atomicfile.Write(g.notePath(root), data, 0o600)
}

// ensureBackup gives a first build something to go back to, should a write be beyond finishing.
func (g *Gate) ensureBackup(root string) error {
	files, backups := At(root), g.Backups(root)
	if len(backups.List()) > 0 || files.Damaged() {
		return nil
	}
	version, err := files.Version()
	if err != nil {
		return err
	}
	return backups.Put(version)
}

// forgetFinishedWrite drops the note, unless aoci still holds a write open.
func (g *Gate) forgetFinishedWrite(root string) {
	if len(At(root).receipts()) == 0 {
		// A note that stays is dropped by the next change.
		_ = atomicfile.Remove(g.notePath(root))
	}
}

// Recover finishes an interrupted write, if there is one. It does not wait for a write that is
// still running. It fails with "write_interrupted" when aoci will not finish the write; restoring
// a saved version is then the way out.
func (g *Gate) Recover(ctx context.Context, root string) error {
	if !paths.Exists(g.notePath(root)) {
		return nil
	}
	unlock, err := filelock.Try(g.lockPath(root))
	if unlock == nil {
		return err
	}
	defer unlock()
	if err := g.finishNotedWrite(ctx, root); err != nil {
		return err
	}
	return g.refuseOpenWrite(root)
}

// finishNotedWrite needs the gate's lock: a note that its holder finds is of an interrupted write.
// It fails only when ctx ends. A write that cannot be finished keeps its note, and is tried again
// the next time.
func (g *Gate) finishNotedWrite(ctx context.Context, root string) error {
	files := At(root)
	// A drive that is away would look like a repository with no write open.
	if !paths.Exists(g.notePath(root)) || !paths.IsDir(root) {
		return nil
	}
	if err := files.awaitAociLock(ctx); err != nil {
		return err
	}
	// Without a receipt, the write either never began or reached its end.
	if len(files.receipts()) > 0 {
		files.removeUnusedSwaps()
		if err := g.sendAgain(ctx, root); err != nil {
			slog.Warn("finishing an interrupted write", "root", root, "error", err)
		}
	}
	if len(files.receipts()) == 0 {
		for _, name := range files.scratchFiles() {
			_ = files.Remove(name)
		}
	}
	g.forgetFinishedWrite(root)
	return ctx.Err()
}

func (g *Gate) sendAgain(ctx context.Context, root string) error {
	data, err := atomicfile.Read(g.notePath(root))
	if err != nil {
		return err
	}
	var write notedWrite
	if err := json.Unmarshal(data, &write); err != nil {
		return err
	}
	repo, err := g.Repo(ctx, root)
	if err != nil {
		return err
	}
	server, err := aoci.Connect(ctx, aoci.NewClient(nil), repo.ServerCommand())
	if err != nil {
		return err
	}
	defer stop(server)
	result, err := server.CallTool(context.WithoutCancel(ctx), &mcp.CallToolParams{Name: write.Tool, Arguments: write.Arguments})
	if err == nil {
		At(root).excuseUnloggedRemoval(result)
	}
	return err
}

// awaitAociLock waits until no aoci is writing, and until aoci would take over a dead one's lock.
// The writer may be one that outlived our process, or one that DSH started without us.
func (f Files) awaitAociLock(ctx context.Context) error {
	// The lock's age means nothing after the clock was put back.
	deadline := time.Now().Add(aociLockLife)
	for time.Now().Before(deadline) {
		lock, err := os.Stat(f.Path(aociLockFile))
		if err != nil || time.Since(lock.ModTime()) > aociLockLife {
			break
		}
		progress.Report(ctx, progress.Update{Step: i18n.M("step.awaiting_write")})
		if err := wait.For(ctx, 200*time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}

// receipts names aoci's records of writes that it has begun and not finished.
func (f Files) receipts() []string { return f.matching(".aoci/transactions/*.json") }

// scratchFiles names what a killed aoci leaves beside a file that it was replacing. They block its
// reads, and it counts those at the top level as new files of the project.
func (f Files) scratchFiles() []string {
	return f.matching("aoci*.txt.aoci-cas.intent", "aoci*.txt.aoci-cas.swap", ".aoci-tmp-*",
		".aoci/*.json.aoci-cas.intent", ".aoci/*.json.aoci-cas.swap")
}

// removeUnusedSwaps removes new content that aoci had prepared, but not yet recorded its intent to
// put in place. aoci would otherwise refuse to finish the write, and drop it.
func (f Files) removeUnusedSwaps() {
	for _, name := range f.scratchFiles() {
		base, isSwap := strings.CutSuffix(name, ".swap")
		if isSwap && !f.Has(base+".intent") {
			_ = f.Remove(name)
		}
	}
}

// matching passes over links, so that nothing outside the repository is ever named.
func (f Files) matching(patterns ...string) []string {
	var names []string
	for _, pattern := range patterns {
		matches, _ := fs.Glob(os.DirFS(f.root), pattern)
		names = append(names, matches...)
	}
	top := At(paths.Resolve(f.root))
	return slices.DeleteFunc(names, func(name string) bool {
		return !paths.Same(paths.Resolve(f.Path(name)), top.Path(name))
	})
}
