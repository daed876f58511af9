//go:build !windows

package mcpserver

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/index"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/platform/proc"
	"aocitray/backend/store"
)

// writer is a gateway process that has been asked for a write.
type writer struct {
	*exec.Cmd
	in  io.Closer
	out io.ReadCloser
}

func (b *built) beginWrite(root string) writer {
	batch := maintenance(b.T, b.call(root, "aoci_maintain", nil)).Update(aocitest.Placeholder)
	batch["project"] = root
	arguments, _ := json.Marshal(batch)
	cmd := proc.Command(b.Program, "mcp")
	in, err := cmd.StdinPipe()
	require.NoError(b.T, err)
	out, err := cmd.StdoutPipe()
	require.NoError(b.T, err)
	require.NoError(b.T, cmd.Start())
	fmt.Fprintf(in, "%s\n"+`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"aoci_update_entry","arguments":%s}}`+"\n", greeting, arguments)
	return writer{cmd, in, out}
}

func (w writer) signal(signal syscall.Signal) { _ = syscall.Kill(-w.Process.Pid, signal) }

func (b *built) verdict(root string) string {
	report, err := b.Aoci.In(root).Check(b.T.Context())
	if err != nil {
		return err.Error()
	}
	return report.Governance.Result
}

func TestAWriteFinishesHoweverTheGatewayIsEnded(t *testing.T) {
	b := build(t, aocitest.StandIn(t))
	shop := b.attach(aocitest.Indexed(t, b.Aoci, "shop"))
	for name, end := range map[string]func(writer){
		"closed":  func(w writer) { _, _ = w.in.Close(), w.out.Close() },
		"SIGTERM": func(w writer) { w.signal(syscall.SIGTERM) },
		"SIGINT":  func(w writer) { w.signal(syscall.SIGINT) },
		"SIGKILL": func(w writer) { w.signal(syscall.SIGKILL) },
	} {
		log := aocitest.LogCalls(t)
		before, _ := b.Store.Runs("shop")
		gittest.Write(t, shop, "src/a.go", "package src // "+name+"\n")
		aocitest.SetFaults(t, shop, aocitest.Faults{Hold: []string{"aoci_update_entry"}})
		w := b.beginWrite(shop)
		require.Eventually(t, func() bool { return len(log.Calls("aoci_update_entry")) > 0 }, patience, glance)

		end(w)
		time.Sleep(100 * time.Millisecond) // Lets the ending do its harm, if it does any.
		aocitest.SetFaults(t, shop, aocitest.Faults{})
		err := w.Wait()
		require.Eventually(t, func() bool { return b.verdict(shop) == "aligned" }, patience, glance, name)
		if name == "SIGKILL" {
			continue
		}
		assert.NoError(t, err, name)
		require.Eventually(t, func() bool {
			after, _ := b.Store.Runs("shop")
			return len(after) == len(before)+2 && !filelock.Held(b.Store.LockPath("project-"+index.Key(shop)))
		}, patience, glance, "%s: the update is recorded, and the check that follows it ends", name)
	}
}

func TestAnAnsweredWriteReachesTheHistoryAfterTheGatewayIsKilled(t *testing.T) {
	b := build(t, aocitest.StandIn(t))
	shop := b.attach(aocitest.Indexed(t, b.Aoci, "shop"))
	gittest.Write(t, shop, "src/a.go", "package src // changed\n")
	w := b.beginWrite(shop)
	for answers := bufio.NewScanner(w.out); !strings.Contains(answers.Text(), "applied"); {
		require.True(t, answers.Scan())
	}
	w.signal(syscall.SIGKILL)
	require.Error(t, w.Wait())

	b.Must("call", "aoci_rules", `{"project": "shop"}`)
	runs, err := b.Store.Runs("shop")
	require.NoError(t, err)
	updates := slices.DeleteFunc(runs, func(run store.Run) bool { return run.Kind != store.RunUpdate })
	require.Len(t, updates, 1)
	assert.Equal(t, 1, updates[0].Written)
}

func TestTheRealAociFinishesItsTransactionWhenTheGatewayIsKilled(t *testing.T) {
	if !aocitest.Real() {
		t.Skip("needs AOCI_BIN")
	}
	b := build(t, aocitest.Program(t))
	shop := b.attach(aocitest.Indexed(t, b.Aoci, "shop"))
	for round := range 3 {
		gittest.Write(t, shop, "src/a.go", fmt.Sprintf("package src\n\nconst Round = %d\n", round))
		w := b.beginWrite(shop)
		require.Eventually(t, func() bool {
			_, err := os.Stat(filepath.Join(shop, ".aoci", "lock"))
			return err == nil
		}, patience, 100*time.Microsecond)
		w.signal(syscall.SIGKILL)
		require.Error(t, w.Wait())
		require.Eventually(t, func() bool { return b.verdict(shop) == "aligned" }, patience, glance)
	}
}
