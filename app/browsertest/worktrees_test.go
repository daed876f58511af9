package browsertest

import (
	"path/filepath"
	"testing"

	"aocitray/backend/git/gittest"
)

func TestWorktreesAreListedAndAnotherAgentsSnippetIsCopied(t *testing.T) {
	m := newMachine(t)
	m.command("install")
	shop := m.attached("shop", gittest.Sample())
	gittest.Git(t, shop, "worktree", "add", "-q", "-b", "fix/&amp;购物车", shop+"-cart")
	gittest.Git(t, shop, "worktree", "add", "-q", "--detach", filepath.Join(filepath.Dir(shop), "older"), "HEAD~")
	language := m.chooseLanguage()
	m.drive("worktrees", map[string]any{"language": language, "codex": m.Must("agents", "codex")})
}
