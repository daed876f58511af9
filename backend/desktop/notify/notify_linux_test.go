package notify_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/app/desktoptest"
	"aocitray/backend/desktop/notify"
	"aocitray/backend/fault"
	"aocitray/backend/machinetest"
	"aocitray/backend/store"
)

func TestClicksOpenTheirOwnLinksAndTextStaysText(t *testing.T) {
	machinetest.Isolate(t)
	session := desktoptest.Start(t)
	opened := make(chan string, 8)
	notifier := notify.New(func(link string) { opened <- link })
	next := func() string {
		desktoptest.Wait(t, "a link", func() bool { return len(opened) > 0 })
		return <-opened
	}
	for _, name := range []string{"first", "second"} {
		require.NoError(t, notifier.Send(notify.Notification{
			Title: name + " 项目", Body: "<b>R&D</b> \xff.go", Link: "aoci-tray://open/project/" + name,
			Actions: []notify.Button{{Label: "Update", Link: "aoci-tray://open/project/" + name + "/update"}},
		}))
	}

	first, second := session.WaitNotification("first"), session.WaitNotification("second")
	assert.Equal(t, "&lt;b&gt;R&amp;D&lt;/b&gt; \uFFFD.go", first.Body)
	session.ClickButton(second, "Update")
	assert.Equal(t, "aoci-tray://open/project/second/update", next())
	session.ClickNotification(first)
	assert.Equal(t, "aoci-tray://open/project/first", next())
}

func TestSendingWithNoDesktopIsAnError(t *testing.T) {
	machinetest.Isolate(t)
	assert.Equal(t, "notification_failed", fault.Code(notify.New(nil).Send(notify.Notification{Title: "x"})))
}

func TestRegisterIsRecordedAndUndone(t *testing.T) {
	s := store.Open(machinetest.Isolate(t).DataDir)
	require.NoError(t, notify.Register(s, "/opt/工具 100%/aoci-tray"))
	changes, err := s.Changes.Read()
	require.NoError(t, err)
	require.Len(t, changes.Items, 1)
	path := changes.Items[0].Target
	entry, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Contains(t, string(entry), "\nExec=\"/opt/工具 100%%/aoci-tray\" open -- %u\n")

	require.NoError(t, notify.Unregister(s))
	assert.NoFileExists(t, path)
	changes, _ = s.Changes.Read()
	assert.Empty(t, changes.Items)
}
