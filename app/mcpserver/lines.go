package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The limits on what a client sends. The SDK adds one of 1,000 levels of nesting.
const (
	// MaxMessage is in bytes. A full batch of entries takes a few tens of thousands.
	MaxMessage = 4 << 20
	maxPending = 256
)

// lastAnswers is how long requests may still be answered after the input has ended.
// DSH waits two seconds before it sends a signal.
const lastAnswers = 1500 * time.Millisecond

// lines is MCP's stdio transport. The SDK's own ends the session at the first bad message;
// this one answers it with an error and reads on.
type lines struct {
	life     context.Context
	end      context.CancelFunc
	messages chan jsonrpc.Message

	writing sync.Mutex
	out     io.Writer

	mu         sync.Mutex
	pending    map[jsonrpc.ID]bool
	inputEnded bool
}

func newLines(ctx context.Context, in io.Reader, out io.Writer) *lines {
	l := &lines{out: out, messages: make(chan jsonrpc.Message), pending: map[jsonrpc.ID]bool{}}
	l.life, l.end = context.WithCancel(ctx)
	go l.receive(bufio.NewReaderSize(in, 64<<10))
	return l
}

func (l *lines) Connect(context.Context) (mcp.Connection, error) { return l, nil }

func (l *lines) SessionID() string { return "" }

func (l *lines) Close() error {
	l.end()
	return nil
}

func (l *lines) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-l.messages:
		return message, nil
	case <-l.life.Done():
		return nil, io.EOF
	}
}

func (l *lines) Write(_ context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		// Before the client can see the answer, and use its id again.
		l.change(func() { delete(l.pending, response.ID) })
		defer l.endIfDone()
		// The result is JSON on one line already, and the SDK would scan all of it again.
		if id, err := json.Marshal(response.ID.Raw()); err == nil && response.Error == nil {
			l.send(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"result":%s}`, id, bytes.TrimSpace(response.Result)))
			return nil
		}
	}
	line, err := jsonrpc.EncodeMessage(message)
	if err == nil {
		l.send(line)
	}
	return err
}

// send takes a client that has gone for the end of the session, not for a failure.
func (l *lines) send(line []byte) {
	l.writing.Lock()
	defer l.writing.Unlock()
	if _, err := l.out.Write(append(line, '\n')); err != nil {
		l.end()
	}
}

func (l *lines) change(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
}

func (l *lines) endIfDone() {
	l.change(func() {
		if l.inputEnded && len(l.pending) == 0 {
			l.end()
		}
	})
}

func (l *lines) receive(in *bufio.Reader) {
	for err := error(nil); err == nil && l.life.Err() == nil; {
		var line []byte
		var tooLong bool
		line, tooLong, err = readLine(in)
		if message := l.admit(bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))), tooLong); message != nil {
			select {
			case l.messages <- message:
			case <-l.life.Done():
			}
		}
	}
	l.change(func() { l.inputEnded = true })
	l.endIfDone()
	time.AfterFunc(lastAnswers, l.end)
}

// readLine keeps only the two ends of a line that is too long: its id is at one of them.
func readLine(in *bufio.Reader) (line []byte, tooLong bool, err error) {
	const end = 512
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = in.ReadSlice('\n')
		line = append(line, part...)
		tooLong = tooLong || len(bytes.TrimRight(line, "\r\n")) > MaxMessage
		if tooLong {
			line = append(line[:end], line[len(line)-end:]...)
		}
	}
	return line, tooLong, err
}

// admit returns the message on a line, or nil once it has refused it.
func (l *lines) admit(line []byte, tooLong bool) jsonrpc.Message {
	switch {
	case tooLong:
		return l.refuse(idOf(line), jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is larger than %d MiB", MaxMessage>>20))
	case len(line) == 0:
		return nil
	case !json.Valid(line):
		return l.refuse(idOf(line), jsonrpc.CodeParseError, "the line is not one JSON value, or is nested too deeply")
	}
	message, err := jsonrpc.DecodeMessage(line)
	if response, ok := message.(*jsonrpc.Response); ok && response.Result == nil && response.Error == nil {
		err = errors.New("it has no method, result or error")
	}
	if err != nil {
		return l.refuse(idOf(line), jsonrpc.CodeInvalidRequest, fmt.Sprintf("not one JSON-RPC 2.0 message: %.200s", err))
	}
	var refusal string
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		l.change(func() {
			switch {
			case l.pending[request.ID]:
				refusal, line = "a request with this id is still waiting for its answer", nil
			case len(l.pending) >= maxPending:
				refusal = fmt.Sprintf("%d requests are already waiting for their answers", maxPending)
			default:
				l.pending[request.ID] = true
			}
		})
	}
	if refusal != "" {
		return l.refuse(idOf(line), jsonrpc.CodeInvalidRequest, refusal)
	}
	return message
}

func (l *lines) refuse(id []byte, code int64, reason string) jsonrpc.Message {
	failure, _ := json.Marshal(jsonrpc.Error{Code: code, Message: reason})
	l.send(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":%s}`, id, failure))
	return nil
}

const idField = `"id"\s*:\s*(-?[1-9]\d{0,14}|0|"[\w.:-]{0,100}")\s*`

var (
	leadingID  = regexp.MustCompile(`^\{\s*(?:"\w+"\s*:\s*"[^"\\]*"\s*,\s*)*` + idField + `[,}]`)
	trailingID = regexp.MustCompile(`,\s*` + idField + `\}$`)
)

// idOf finds the id of a message that cannot be decoded, so that its sender need not wait for a
// time-out. Clients write it before the parameters or last of all.
func idOf(line []byte) []byte {
	const reach = 512
	if match := leadingID.FindSubmatch(line[:min(reach, len(line))]); match != nil {
		return match[1]
	}
	if match := trailingID.FindSubmatch(line[max(0, len(line)-reach):]); match != nil {
		return match[1]
	}
	return []byte("null")
}
