// Package crash keeps a crash of the resident from ending the nightly checks in silence.
//
// The resident has the Go runtime write any fatal trace to a file in the logs, which stays
// empty while all is well. It also starts a watcher, and holds a pipe to it. On a clean end it
// says goodbye through the pipe. When the pipe just closes, the watcher looks at the file:
//
//   - It is empty: the person or the system ended the process, and that stands.
//   - It holds a trace: the watcher starts the resident again, which files the trace and tells
//     the person.
//   - There were too many of those within an hour: the watcher files it, says that checks have
//     stopped, and gives up.
package crash

import (
	"errors"
	"log/slog"
	"os"
	"runtime/debug"

	"aocitray/backend/desktop/notify"
	"aocitray/backend/i18n"
	"aocitray/backend/link"
	"aocitray/backend/platform/self"
	"aocitray/backend/store"
)

// WatcherCommand is the hidden command that calls Watch. The command to restart with follows it.
const WatcherCommand = "watch-resident"

// Guard is called by the resident once it holds its lock. restart is the command line that
// starts it again. It calls release just before it lets go of the lock.
func Guard(s *store.Store, notifier *notify.Notifier, restart []string) (release func(), err error) {
	logs := tracesOf(s)
	if logs.crashed() {
		isNews := logs.recent() == 0
		path, err := logs.file()
		if err != nil {
			return func() {}, err
		}
		if isNews {
			notification := leaveNotice(s, "crash.restarted", path)
			go send(notifier, notification) // A desktop that is slow to answer must not hold up the start.
		}
	}
	output, err := logs.openPending()
	if err != nil {
		return func() {}, err
	}
	err = errors.Join(debug.SetCrashOutput(output, debug.CrashOptions{}), output.Close())
	sayGoodbye, watcherErr := startWatcher(s, restart)
	return func() {
		sayGoodbye()
		_ = debug.SetCrashOutput(nil, debug.CrashOptions{})
		_ = os.Remove(logs.pending())
	}, errors.Join(err, watcherErr)
}

func startWatcher(s *store.Store, restart []string) (sayGoodbye func(), err error) {
	watcher := watcherCommand(self.Resident(), append([]string{WatcherCommand, "--"}, restart...))
	watcher.Dir = s.Dir // It must not hold on to the folder that we were started in.
	watcher.Env = append(os.Environ(), "AOCI_TRAY_HOME="+s.Dir)
	pipe, err := watcher.StdinPipe()
	if err == nil {
		err = watcher.Start()
	}
	if err != nil {
		return func() {}, err
	}
	return func() {
		_, _ = pipe.Write([]byte("\n"))
		_ = watcher.Wait() // An installer replaces our program as soon as the resident has quit.
	}, nil
}

// leaveNotice stores a notice for the window, and returns the same news for the desktop.
func leaveNotice(s *store.Store, key, tracePath string) notify.Notification {
	message := i18n.M(key, "path", tracePath)
	if err := s.Tell(message); err != nil {
		slog.Warn("storing the notice of a crash", "error", err)
	}
	lang := s.Lang()
	return notify.Notification{Title: lang.T(key + ".title"), Body: lang.Text(message), Link: link.To(link.Overview)}
}

func send(notifier *notify.Notifier, notification notify.Notification) {
	if err := notifier.Send(notification); err != nil {
		slog.Warn("notifying of a crash", "error", err)
	}
}
