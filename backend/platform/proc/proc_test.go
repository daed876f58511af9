package proc

import (
	"context"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The test program doubles as a child, and as a grandchild that stays connected while it lives.
func TestMain(m *testing.M) {
	switch os.Getenv("PROC_TEST_ROLE") {
	case "child":
		grandchild := Command(os.Args[0])
		grandchild.SysProcAttr = nil
		grandchild.Env = append(os.Environ(), "PROC_TEST_ROLE=grandchild")
		_ = grandchild.Run()
	case "grandchild":
		if conn, err := net.Dial("tcp", os.Getenv("PROC_TEST_ADDRESS")); err == nil {
			_, _ = conn.Read(make([]byte, 1))
		}
	case "failing":
		os.Exit(7)
	default:
		m.Run()
	}
}

func TestAnExitStatusIsAResult(t *testing.T) {
	result, err := Run(t.Context(), Spec{Path: os.Args[0], Env: []string{"PROC_TEST_ROLE=failing"}})
	require.NoError(t, err)
	assert.Equal(t, 7, result.Exit)
}

func TestCancellingEndsGrandchildrenToo(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	ctx, cancel := context.WithCancel(t.Context())
	connected := make(chan net.Conn, 1)
	go func() {
		conn, _ := listener.Accept()
		connected <- conn
		cancel()
	}()
	env := []string{"PROC_TEST_ROLE=child", "PROC_TEST_ADDRESS=" + listener.Addr().String()}
	_, err = Run(ctx, Spec{Path: os.Args[0], Env: env, Background: true})
	require.ErrorIs(t, err, context.Canceled)

	conn := <-connected
	defer conn.Close()
	require.NoError(t, conn.SetDeadline(time.Now().Add(20*time.Second)))
	_, err = conn.Read(make([]byte, 1))
	assert.NotErrorIs(t, err, os.ErrDeadlineExceeded, "the grandchild is still alive")
}

func TestTheProductStartsNoChildElsewhere(t *testing.T) {
	direct := regexp.MustCompile(`exec\.Command(Context)?\(|os\.StartProcess\(|exec\.Cmd\{`)
	exempt := regexp.MustCompile(`/(proc|\w+test|e2e|node_modules)/|_test\.go$`)
	for _, top := range []string{"../../../backend", "../../../app"} {
		require.NoError(t, filepath.WalkDir(top, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || exempt.MatchString(filepath.ToSlash(path)) {
				return err
			}
			source, err := os.ReadFile(path)
			assert.False(t, direct.Match(source), "%s must start children through proc", path)
			return err
		}))
	}
}
