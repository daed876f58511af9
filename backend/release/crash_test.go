package release_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/platform/crashpoint/crashtest"
	"aocitray/backend/platform/proc"
	"aocitray/backend/release"
	"aocitray/backend/swap"
)

func TestAfterAFaultAtAnyMomentTheOldOrTheNewAociStarts(t *testing.T) {
	const none = "aoci_not_installed"
	for name, c := range map[string]struct {
		installed, command []string
		old, new, previous string
	}{
		"install":  {nil, []string{"install", first}, none, first, ""},
		"upgrade":  {[]string{first, second}, []string{"install", third}, second, third, second},
		"rollback": {[]string{first, second}, []string{"rollback"}, second, first, second},
		"remove":   {[]string{first, second}, []string{"remove"}, second, none, ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			for _, version := range c.installed {
				w.install(release.Options{Version: version})
			}
			saved := t.TempDir()
			require.NoError(t, os.CopyFS(saved, os.DirFS(w.Home)))
			run := func(env ...string) proc.Result {
				result, err := proc.Run(t.Context(), proc.Spec{Path: driver(t), Args: c.command, Env: env})
				require.NoError(t, err)
				return result
			}
			try := func(f crashtest.Fault, thenAlso func()) {
				require.NoError(t, os.RemoveAll(w.Home))
				require.NoError(t, os.CopyFS(w.Home, os.DirFS(saved)))
				result := run(f.Env)
				require.Contains(t, string(result.Stderr), "crashpoint", f)
				thenAlso()
				now := w.running()
				require.Contains(t, []string{c.old, c.new}, now, f)
				if result.Exit == 0 {
					require.Equal(t, c.new, now, "%v: success was reported", f)
				} else if f.Kind != "kill" && name != "remove" {
					require.Equal(t, c.old, now, "%v: failure was reported", f)
				}
				if now == c.old || name == "remove" {
					require.Zero(t, run().Exit, f)
				}
				require.Equal(t, c.new, w.running(), f)
				assert.Equal(t, c.previous, w.Status().Previous, f)
				require.NoError(t, w.Remove(t.Context()))
				assert.NoDirExists(t, filepath.Dir(w.BinDir), f)
			}
			for _, f := range crashtest.Faults(t, run(crashtest.Count).Stderr, 5, "swap") {
				try(f, func() {})
				if f.Kind == "kill" && f.Step == "swap" {
					try(f, w.firstRenameOfTheSwap)
				}
			}
		})
	}
}

// firstRenameOfTheSwap leaves what a kill inside selfupdate would, where no crash point can stand: no program at all.
func (w *world) firstRenameOfTheSwap() {
	var record struct {
		Pending struct{ Swap swap.Replacement }
	}
	require.NoError(w.t, json.Unmarshal(read(w.t, w.store.Path("aoci.json")), &record))
	require.NoError(w.t, os.Rename(w.target, record.Pending.Swap.Aside))
}
