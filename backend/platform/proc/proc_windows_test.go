package proc

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"
)

func TestAChildGetsAHiddenConsoleOnlyWhenWeHaveNone(t *testing.T) {
	if os.Getenv("PROC_TEST_ROLE") == "parent" {
		hides := Command("child").SysProcAttr.CreationFlags&windows.CREATE_NO_WINDOW != 0
		child, err := Run(t.Context(), Spec{Path: os.Args[0], Env: []string{"PROC_TEST_ROLE=failing"}})
		require.NoError(t, err)
		fmt.Printf("hides=%v exit=%d\n", hides, child.Exit)
		return
	}
	parentSays := func(flags uint32) string {
		parent := Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		parent.SysProcAttr.CreationFlags = flags
		parent.Env = append(os.Environ(), "PROC_TEST_ROLE=parent")
		said, err := parent.Output()
		require.NoError(t, err, "%s", said)
		line, _, _ := strings.Cut(string(said), "\n")
		return line
	}
	assert.Equal(t, "hides=false exit=7", parentSays(windows.CREATE_NO_WINDOW), "a hidden console is shared")
	assert.Equal(t, "hides=true exit=7", parentSays(windows.DETACHED_PROCESS))
}
