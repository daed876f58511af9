//go:build !windows

package update

// recoverAtLogin has nothing to do: a program's path is replaced in one step.
func (programFolder) recoverAtLogin(bool) {}

// listAs has nothing to do: no system list names our version.
func (programFolder) listAs(string) {}
