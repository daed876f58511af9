package dshtest

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"aocitray/backend/platform/proc"
)

const glance = 200 * time.Millisecond

// Web is a running "dsh web", which can hold several conversations of several turns.
type Web struct {
	t       testing.TB
	address string
}

// StartWeb runs DSH on a loopback port of its own until the test ends, with the model that NewModel last started.
func StartWeb(t testing.TB) *Web {
	t.Helper()
	output, err := os.Create(filepath.Join(t.TempDir(), "dsh.log"))
	require.NoError(t, err)
	cmd := Command(t, t.TempDir(), "web", "--no-open", "--port", "0")
	cmd.Stdout, cmd.Stderr = output, output
	life, end := context.WithCancel(context.Background())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer output.Close()
		_, _ = proc.RunTree(life, cmd, false)
	}()
	t.Cleanup(func() {
		end()
		<-ended
	})

	address := regexp.MustCompile(`(http://(?:127\.0\.0\.1|localhost):\d+)\D`)
	for deadline := time.After(patience); ; {
		said, _ := os.ReadFile(output.Name())
		if match := address.FindSubmatch(said); match != nil {
			return &Web{t: t, address: string(match[1])}
		}
		select {
		case <-time.After(glance):
		case <-ended:
			require.FailNow(t, "DSH ended", string(said))
		case <-deadline:
			require.FailNow(t, "DSH gave no address", string(said))
		}
	}
}

func (w *Web) call(method string, payload object) json.RawMessage {
	w.t.Helper()
	body, _ := json.Marshal(object{"type": "client-request", "rpcId": "1", "method": method, "payload": payload})
	request, err := http.NewRequestWithContext(w.t.Context(), http.MethodPost, w.address+"/api/"+method, bytes.NewReader(body))
	require.NoError(w.t, err)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	require.NoError(w.t, err)
	defer response.Body.Close()
	var answer struct {
		Result struct {
			OK           bool
			Value, Error json.RawMessage
		}
	}
	require.NoError(w.t, json.NewDecoder(response.Body).Decode(&answer), response.Status)
	require.True(w.t, answer.Result.OK, "%s: %s", method, answer.Result.Error)
	return answer.Result.Value
}

// Conversation is one of a Web's sessions.
type Conversation struct {
	web   *Web
	id    string
	turns int
}

// Open begins a conversation in a folder.
func (w *Web) Open(dir string) *Conversation {
	w.t.Helper()
	var created struct{ SessionID string }
	require.NoError(w.t, json.Unmarshal(w.call("session.create", object{"cwd": dir}), &created))
	return &Conversation{web: w, id: created.SessionID}
}

// Say sends a message, and waits for the end of its turn.
func (c *Conversation) Say(text string) {
	c.web.t.Helper()
	c.turns++
	c.web.call("session.prompt", object{"sessionId": c.id, "mode": "queue", "content": []object{{"type": "text", "text": text}}})
	for deadline := time.Now().Add(patience); ; time.Sleep(glance) {
		history := c.web.call("session.history", object{"sessionId": c.id})
		if bytes.Count(history, []byte(`"turn/end"`)) >= c.turns {
			return
		}
		require.True(c.web.t, time.Now().Before(deadline), "the turn did not end: %s", history)
	}
}
