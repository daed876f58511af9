package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
	"aocitray/backend/machinetest/traytest"
	"aocitray/backend/platform/proc"
)

// mishap ends a command early: at a marked moment, or by a kill after some time.
type mishap struct {
	atMoment string
	after    time.Duration
}

func (m mishap) isKill() bool { return m.atMoment == "" || strings.HasPrefix(m.atMoment, "kill") }

// crashSite is a machine whose account can be put back as it was.
type crashSite struct {
	*machine
	saved, root string
	// patches collects every version of the patch file that a mishap left.
	patches map[string]bool
}

func (c *crashSite) copyTree(from, to string) {
	require.NoError(c.T, os.RemoveAll(to))
	require.NoError(c.T, proc.Command("cp", "-a", from, to).Run())
}

// suffer runs a command, and waits for every process that it started to end too.
func (c *crashSite) suffer(trouble mishap, args []string) (exit int, stderr string) {
	alive, held, err := os.Pipe()
	require.NoError(c.T, err)
	defer alive.Close()
	var said bytes.Buffer
	cmd := proc.Command(c.Program, args...)
	cmd.Env, cmd.Stderr, cmd.ExtraFiles = append(os.Environ(), "AOCI_TRAY_CRASH="+trouble.atMoment), &said, []*os.File{held}
	require.NoError(c.T, cmd.Start())
	require.NoError(c.T, held.Close())
	if trouble.after > 0 {
		defer time.AfterFunc(trouble.after, func() { _ = cmd.Process.Kill() }).Stop()
	}
	_ = cmd.Wait()
	_, _ = io.Copy(io.Discard, alive)
	return cmd.ProcessState.ExitCode(), said.String()
}

// outcome is all that a person would notice.
func (c *crashSite) outcome() map[string]string {
	status := c.status()
	seen := contents(c.T, c.DSHHome)
	seen["aoci"] = fmt.Sprint(status.Aoci)
	for _, p := range status.Projects {
		seen["project "+p.Slug] = fmt.Sprint(p.State, p.Entry, p.Paused, p.Files)
	}
	for name := range seen {
		if strings.Contains(name, ".aoci-tray-") {
			delete(seen, name) // A draft, which a later write sweeps away.
		}
	}
	for _, name := range []string{aoci.AgentsFile, aoci.CodeFile, aoci.ConfigFile, ".gitattributes"} {
		text, _ := os.ReadFile(filepath.Join(c.root, name))
		seen[name] = string(text)
	}
	seen["git status"] = gittest.Git(c.T, c.root, "status", "--porcelain")
	var changes struct {
		Changes []struct{ Kind, Target, ID string }
	}
	require.NoError(c.T, json.Unmarshal([]byte(c.Must("withdraw", "--dry-run", "--json")), &changes))
	for _, change := range changes.Changes {
		seen[fmt.Sprint("change ", change)] = ""
	}
	return seen
}

func (c *crashSite) assertEveryFileIsWhole(when string) {
	documents, _ := filepath.Glob(filepath.Join(c.DataDir, "*.json"))
	for _, path := range documents {
		text, _ := os.ReadFile(path)
		assert.True(c.T, json.Valid(text), "%s after %s", path, when)
	}
	patch := gittest.Read(c.T, c.DSHHome, "cordis.patch.yml")
	assert.Contains(c.T, patch, "- id: system-prompt   # keep\r\n", when)
	c.patches[patch] = true
}

func TestAnyMishapLeavesWholeFilesAndTheNextRunFinishes(t *testing.T) {
	standIn, newer := aocitest.StandIn(t), aocitest.Build(t, "linux", "0.1.0-rc24")
	c := &crashSite{machine: newMachine(t, standIn), saved: filepath.Join(t.TempDir(), "saved"), patches: map[string]bool{}}
	armed := traytest.Recipe()
	armed.Tags = "crashpoints"
	c.Program, c.root = machinetest.Build(t, armed), filepath.Join(c.Home, "app")
	require.NoError(t, c.Releases.Add("0.1.0-rc24", newer))
	require.NoError(t, os.Rename(gittest.New(t, "app", gittest.Sample()), c.root))
	gittest.Write(t, c.DSHHome, "cordis.patch.yml", ownPatch)

	// Each command starts from where the one before it ends.
	commands := [][]string{
		{"install"},
		{"attach", c.root, "--exclude", "docs"},
		{"attach", c.root, "--entry", "direct"},
		{"check"},
		{"install", "--version", "0.1.0-rc24"},
		{"detach", c.root, "--undo-setup"},
	}
	random := rand.New(rand.NewPCG(8, 0))
	kills, faults := 0, 0
	for _, args := range commands {
		c.copyTree(c.Home, c.saved)
		began := time.Now()
		exit, said := c.suffer(mishap{atMoment: "count:0"}, args)
		require.Zero(t, exit, said)
		took, want := time.Since(began), c.outcome()

		for _, trouble := range mishaps(random, strings.Count(said, "crashpoint "), took, 1000/len(commands)+1) {
			when := fmt.Sprint(args[0], " ", trouble)
			c.copyTree(c.saved, c.Home)
			exit, said := c.suffer(trouble, args)
			for exit == 0 && trouble.after > 0 { // It had finished, so that was no kill.
				c.copyTree(c.saved, c.Home)
				trouble.after = trouble.after*3/4 + 1
				exit, said = c.suffer(trouble, args)
			}
			if trouble.isKill() {
				kills++
			} else {
				faults++
				assert.Contains(t, []int{0, 1, 3}, exit, "%s: %s", when, said)
			}
			c.assertEveryFileIsWhole(when)
			again := c.Run(args...)
			if !strings.Contains(again.Stderr, "is not one of your projects") {
				assert.Zero(t, again.Exit, "after %s: %s%s", when, said, again.Stderr)
			}
			assert.Equal(t, want, c.outcome(), "after %s: %s", when, said)
		}
	}
	t.Logf("%d kills and %d failed writes left %d versions of the patch file", kills, faults, len(c.patches))
	dshtest.NewModel(t, dshtest.Steps())
	for patch := range c.patches {
		gittest.Write(t, c.DSHHome, "cordis.patch.yml", patch)
		assert.Zero(t, dshtest.Headless(t, c.root, "Start").Exit, patch)
	}
}

// mishaps fails and kills at every marked moment, then makes up the number of kills at random
// times. The default tier takes a sample.
func mishaps(random *rand.Rand, moments int, duration time.Duration, kills int) (all []mishap) {
	for moment := 1; moment <= moments; moment++ {
		for _, kind := range []string{"kill", "full", "locked"} {
			all = append(all, mishap{atMoment: fmt.Sprintf("%s:%d", kind, moment)})
		}
	}
	for range kills - moments {
		all = append(all, mishap{after: time.Duration(1 + random.Float64()*float64(duration))})
	}
	if machinetest.Real() {
		return all
	}
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all[:8]
}
