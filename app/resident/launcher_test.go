package resident

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/app/api/apiclient"
)

// Started with a page, the test program is a window that does what the page says.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "/hands-over":
	case "/crashes":
		os.Exit(2)
	case "/shows-and-crashes":
		fmt.Println(strings.Repeat("a warning\n", maxOutput), apiclient.PageShown)
		os.Exit(2)
	case "/hangs":
		time.Sleep(time.Minute)
	default:
		m.Run()
	}
}

func testLauncher(program string) (l *launcher, inBrowser chan string) {
	inBrowser = make(chan string, 10)
	return newLauncher(program, func(_ context.Context, page string) error {
		inBrowser <- page
		return nil
	}), inBrowser
}

func (l *launcher) awaitNoWindows(t *testing.T) {
	require.Eventually(t, func() bool {
		l.mu.Lock()
		defer l.mu.Unlock()
		return len(l.running) == 0
	}, time.Minute, 10*time.Millisecond)
}

func TestTheBrowserStandsInForAWindowThatIsMissingOrFailsEarly(t *testing.T) {
	for _, program := range []string{os.Args[0], os.Args[0] + "-missing"} {
		l, inBrowser := testLauncher(program)
		require.NoError(t, l.show(t.Context(), "/crashes"))
		assert.Equal(t, "/crashes", <-inBrowser)
	}
}

func TestAWindowThatShowedItsPageOrHandedItOverOpensNoBrowser(t *testing.T) {
	l, inBrowser := testLauncher(os.Args[0])
	require.NoError(t, l.show(t.Context(), "/hands-over"))
	require.NoError(t, l.show(t.Context(), "/shows-and-crashes"))
	l.awaitNoWindows(t)
	assert.Never(t, func() bool { return len(inBrowser) > 0 }, 200*time.Millisecond, 10*time.Millisecond)
}

func TestAHungWindowIsEndedAndSwallowsNoClick(t *testing.T) {
	l, inBrowser := testLauncher(os.Args[0])
	l.patience = 200 * time.Millisecond
	for range maxTimeouts {
		require.NoError(t, l.show(t.Context(), "/hangs"))
		assert.Equal(t, "/hangs", <-inBrowser)
		l.awaitNoWindows(t)
	}
	require.NoError(t, l.show(t.Context(), "/hangs"))
	assert.Len(t, inBrowser, 1, "by now the browser opens without a wait")
}
