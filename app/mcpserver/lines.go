package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"aocitray/backend/platform/lazy"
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

	inputEnded atomic.Bool
	mu         sync.Mutex
	// pending has the requests that wait for their answers.
	pending map[jsonrpc.ID]bool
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
		// The id is freed first, because the client may use it again as soon as it has the answer.
		l.mu.Lock()
		delete(l.pending, response.ID)
		l.mu.Unlock()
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

// send writes one line. If the client has gone, the session ends without an error.
func (l *lines) send(line []byte) {
	l.writing.Lock()
	defer l.writing.Unlock()
	if _, err := l.out.Write(append(line, '\n')); err != nil {
		l.end()
	}
}

// endIfDone ends the session once the input has ended and every request has its answer.
func (l *lines) endIfDone() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.inputEnded.Load() && len(l.pending) == 0 {
		l.end()
	}
}

func (l *lines) receive(in *bufio.Reader) {
	for l.life.Err() == nil {
		line, tooLong, err := readLine(in)
		l.admit(bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))), tooLong)
		if err != nil {
			break
		}
	}
	l.inputEnded.Store(true)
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

// admit hands the message on a line to the server, or refuses it.
func (l *lines) admit(line []byte, tooLong bool) {
	switch {
	case tooLong:
		l.refuse(line, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is larger than %d MiB", MaxMessage>>20))
		return
	case len(line) == 0:
		return
	case !json.Valid(line):
		l.refuse(line, jsonrpc.CodeParseError, "the line is not one JSON value, or is nested too deeply")
		return
	}
	message, err := jsonrpc.DecodeMessage(line)
	if response, ok := message.(*jsonrpc.Response); ok && response.Result == nil && response.Error == nil {
		err = errors.New("it has no method, result or error")
	}
	if err != nil {
		l.refuse(line, jsonrpc.CodeInvalidRequest, fmt.Sprintf("not one JSON-RPC 2.0 message: %.200s", err))
		return
	}
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && !l.reserve(request.ID, line) {
		return
	}
	select {
	case l.messages <- message:
	case <-l.life.Done():
	}
}

// reserve notes a request as pending, or refuses it and returns false.
func (l *lines) reserve(id jsonrpc.ID, line []byte) bool {
	l.mu.Lock()
	isTaken, isFull := l.pending[id], len(l.pending) >= maxPending
	if !isFull {
		l.pending[id] = true
	}
	l.mu.Unlock()
	switch {
	case isTaken:
		// With its id, this refusal would pass for the answer to the earlier request.
		l.refuse(nil, jsonrpc.CodeInvalidRequest, "a request with this id is still waiting for its answer")
	case isFull:
		l.refuse(line, jsonrpc.CodeInvalidRequest, fmt.Sprintf("%d requests are already waiting for their answers", maxPending))
	}
	return !isTaken && !isFull
}

func (l *lines) refuse(line []byte, code int64, reason string) {
	failure, _ := json.Marshal(jsonrpc.Error{Code: code, Message: reason})
	l.send(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":%s}`, idOf(line), failure))
}

const idField = `"id"\s*:\s*(-?[1-9]\d{0,14}|0|"[\w.:-]{0,100}")\s*`

var (
	leadingID  = lazy.Regexp(`^\{\s*(?:"\w+"\s*:\s*"[^"\\]*"\s*,\s*)*` + idField + `[,}]`)
	trailingID = lazy.Regexp(`,\s*` + idField + `\}$`)
)

// idOf finds the id of a message that cannot be decoded, so that its sender need not wait for a
// time-out. Clients write it before the parameters or last of all.
func idOf(line []byte) []byte {
	const reach = 512
	if match := leadingID().FindSubmatch(line[:min(reach, len(line))]); match != nil {
		return match[1]
	}
	if match := trailingID().FindSubmatch(line[max(0, len(line)-reach):]); match != nil {
		return match[1]
	}
	return []byte("null")
}
