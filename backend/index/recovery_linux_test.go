package index

import (
	"encoding/json"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
)

// killInMidWrite kills the session's aoci as soon as reached is true. A write takes milliseconds,
// so it may miss the moment, and then tries again with a new edit.
func (b bench) killInMidWrite(reached func(before Version) bool) {
	for attempt := range 20 {
		gittest.Write(b.t, b.repo.Root, "src/a.go", "package edit"+strconv.Itoa(attempt)+"\n")
		session := b.open()
		batch := b.batch(session)
		before, err := b.files.Version()
		require.NoError(b.t, err)
		answered := make(chan struct{})
		go func() {
			defer close(answered)
			_, _ = session.Call(b.t.Context(), aoci.UpdateTool, batch)
		}()
		b.killWriter(answered, func() bool { return reached(before) })
		<-answered
		session.Close()
		if b.files.Has(aociLockFile) {
			aocitest.AgeLock(b.t, b.repo.Root)
		}
		if len(b.files.receipts()) > 0 {
			return
		}
	}
	b.t.Skip("the writes were too quick to be interrupted")
}

func (b bench) killWriter(answered <-chan struct{}, reached func() bool) {
	var writer struct {
		PID int `json:"pid"`
	}
	for writer.PID == 0 || !reached() {
		if writer.PID == 0 {
			_ = json.Unmarshal(b.files.Bytes(aociLockFile), &writer)
		}
		select {
		case <-answered:
			return
		default:
		}
	}
	_ = syscall.Kill(writer.PID, syscall.SIGKILL)
}

func TestAKilledWriteOfTheRealAociIsFinished(t *testing.T) {
	if !aocitest.Real() {
		t.Skip("only the real aoci writes in steps")
	}
	type moment func(files Files, before Version) bool
	for name, reached := range map[string]moment{
		"after its receipt": func(files Files, _ Version) bool { return len(files.receipts()) > 0 },
		"with a swap file":  func(files Files, _ Version) bool { return files.Has("aoci.code.txt.aoci-cas.swap") },
		"with an intent":    func(files Files, _ Version) bool { return files.Has("aoci.code.txt.aoci-cas.intent") },
		"after the volume": func(files Files, before Version) bool {
			return string(files.Bytes(aoci.CodeFile)) != string(before[aoci.CodeFile])
		},
		"after the baseline": func(files Files, before Version) bool {
			return string(files.Bytes(aoci.BaselineFile)) != string(before[aoci.BaselineFile])
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, aocitest.Program)
			b.killInMidWrite(func(before Version) bool { return reached(b.files, before) })
			t.Log("left behind:", b.files.scratchFiles())
			require.True(t, b.verdict().RecoveryPending)

			require.NoError(t, b.Recover(t.Context(), b.repo.Root))
			assert.Equal(t, "aligned", b.verdict().Result)
			changed := gittest.Git(t, b.repo.Root, "ls-files", "--modified", "--others", "--exclude-standard")
			assert.ElementsMatch(t, []string{aoci.BaselineFile, aoci.CodeFile, "src/a.go"}, strings.Fields(changed))
		})
	}

	t.Run("or restored, when its file has changed since", func(t *testing.T) {
		b := newBench(t, aocitest.Program)
		b.killInMidWrite(func(Version) bool { return len(b.files.receipts()) > 0 })
		gittest.Write(t, b.repo.Root, "src/a.go", "package later\n")
		require.ErrorContains(t, b.Recover(t.Context(), b.repo.Root), "interrupted")

		backups := b.Backups(b.repo.Root)
		saved, err := backups.Open(backups.List()[0].Name)
		require.NoError(t, err)
		require.NoError(t, b.Restore(t.Context(), b.repo.Root, saved))
		assert.Equal(t, []string{"src/a.go"}, b.verdict().CodeDrift.Stale)
		aocitest.Fill(t, b.repo.Program, b.repo.Root)
		assert.Equal(t, "aligned", b.verdict().Result)
	})
}
