package store

import "cmp"

// InWorktree reports whether Root is a worktree of the project, and not the folder that was attached.
// What is stored under the slug, such as the state and the history, is then not about Root.
func (p Project) InWorktree() bool { return p.MainRoot != "" }

// AttachedRoot is the folder that was attached, also for a worktree.
func (p Project) AttachedRoot() string { return cmp.Or(p.MainRoot, p.Root) }

// NameForTools is what an agent passes as "project" to come back to Root.
func (p Project) NameForTools() string {
	if p.InWorktree() {
		return p.Root
	}
	return p.Slug
}
