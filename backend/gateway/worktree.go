package gateway

import (
	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/worktree"
)

// worktreeRefusal says why one of aoci's tools must not run in a worktree, if it must not.
// Attaching looks at these things for a project, but nobody has attached a worktree.
func worktreeRefusal(request Request) error {
	root := request.Project.Root
	switch {
	case !request.Project.InWorktree():
		return nil
	case !worktree.HasIndex(root):
		// aoci would leave files behind that stand in Git's way when the index arrives.
		return fault.New("worktree_no_index", "path", root)
	case request.writes():
		// People link what Git does not carry, and a write would follow the link to the main folder.
		return index.At(root).RefuseLinks()
	}
	return nil
}
