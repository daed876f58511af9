// Package desktoptest gives tests a real desktop of their own (display, message bus, taskbar,
// notification server and keyring) and a Windows of their own, under Wine.
//
// Call machinetest.Isolate first. Everything started here ends with the test.
package desktoptest

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/stretchr/testify/require"

	"aocitray/backend/machinetest"
	"aocitray/backend/platform/proc"
)

// Patience is how long a wait may take on a loaded machine.
const Patience = 90 * time.Second

// The bus lists no service folders, so nothing starts on it but what a test starts.
const busConfig = `<busconfig><type>session</type><listen>unix:dir=DIR</listen><auth>EXTERNAL</auth>
<policy context="default"><allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/></policy>
</busconfig>`

// Session is a desktop. This process and its children find it through their environment.
type Session struct {
	// Bus is the test's own connection to the session bus.
	Bus *dbus.Conn

	t     testing.TB
	dir   string
	inbox inbox
}

// Start starts a whole desktop, but for the keyring: see StartKeyring.
func Start(t testing.TB) *Session {
	t.Helper()
	s := startDisplay(t)
	machinetest.NeedPrograms(t, "status-notifier-watcher", "gtk-sni-tray-standalone")
	// The taskbar has a watcher of its own, but does not wait for it, and then often ends at once.
	s.daemon(proc.Command("status-notifier-watcher"))
	Wait(t, "the watcher of tray icons", func() bool {
		_, err := s.registeredIcons()
		return err == nil
	})
	s.daemon(proc.Command("gtk-sni-tray-standalone", "--top", "--beginning", "--size", "32", "--color", "#3c3c3c"))
	s.WaitWindow("^gtk-sni-tray-standalone$")
	s.finishDesktop()
	return s
}

// StartForWine is Start with the older kind of taskbar, the only one in which Wine puts icons.
func StartForWine(t testing.TB) *Session {
	t.Helper()
	s := startDisplay(t)
	machinetest.NeedPrograms(t, "trayer")
	s.daemon(proc.Command("trayer", "--edge", "top", "--align", "left", "--widthtype", "pixel", "--width", "160", "--height", "32"))
	s.WaitWindow("^panel$")
	s.finishDesktop()
	return s
}

func startDisplay(t testing.TB) *Session {
	t.Helper()
	s := StartBus(t)
	machinetest.NeedPrograms(t, "Xvfb", "openbox", "dunst", "xdotool", "xwininfo", "import")
	display := s.firstLine("Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset")
	t.Setenv("DISPLAY", ":"+display)
	t.Setenv("NO_AT_BRIDGE", "1")
	t.Setenv("GSETTINGS_BACKEND", "memory")
	return s
}

// finishDesktop follows the taskbar, because a window that appears while openbox is starting may never be shown.
func (s *Session) finishDesktop() {
	s.firstLine("openbox", "--startup", "echo ready")
	s.startNotifications()
}

// StartBus starts a session with a message bus and no display.
func StartBus(t testing.TB) *Session {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the test desktop needs Linux")
	}
	machinetest.NeedPrograms(t, "dbus-daemon")
	// Not t.TempDir: the path of a socket must be short.
	dir, err := os.MkdirTemp("", "desktop")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	s := &Session{t: t, dir: dir}
	t.Setenv("XDG_RUNTIME_DIR", dir)
	config := s.write("bus.conf", strings.Replace(busConfig, "DIR", dir, 1))
	address := s.firstLine("dbus-daemon", "--nofork", "--print-address", "--config-file", config)
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", address)
	// Toolkits look for the system bus too; they get this one.
	t.Setenv("DBUS_SYSTEM_BUS_ADDRESS", address)
	s.Bus = s.connect()
	return s
}

// LogOut ends the message bus, as the end of a person's session does.
func (s *Session) LogOut() {
	s.t.Helper()
	var pid int
	require.NoError(s.t, s.Bus.BusObject().Call("org.freedesktop.DBus.GetConnectionUnixProcessID", 0, "org.freedesktop.DBus").Store(&pid))
	bus, err := os.FindProcess(pid)
	require.NoError(s.t, err)
	require.NoError(s.t, bus.Kill())
}

// StartKeyring adds an empty, unlocked keyring.
func (s *Session) StartKeyring() {
	s.t.Helper()
	machinetest.NeedPrograms(s.t, "gnome-keyring-daemon")
	keyring := proc.Command("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	keyring.Stdin = strings.NewReader("test")
	keyring.Env = append(os.Environ(), "XDG_DATA_HOME="+s.dir)
	s.daemon(keyring)
	Wait(s.t, "the keyring", func() bool {
		locked, err := s.Bus.Object("org.freedesktop.secrets", "/org/freedesktop/secrets/collection/login").
			GetProperty("org.freedesktop.Secret.Collection.Locked")
		return err == nil && locked.Value() == false
	})
}

// Windows lists the ids of the visible windows whose title matches a regular expression.
func (s *Session) Windows(title string) []string {
	ids, _ := proc.Command("xdotool", "search", "--onlyvisible", "--name", title).Output()
	return strings.Fields(string(ids))
}

// WaitWindow waits for a visible window whose title matches, and returns its id.
func (s *Session) WaitWindow(title string) (id string) {
	s.t.Helper()
	Wait(s.t, "a window named "+title, func() bool {
		if ids := s.Windows(title); len(ids) > 0 {
			id = ids[0]
		}
		return id != ""
	})
	return id
}

// Input moves the pointer or presses keys; the arguments are xdotool's.
func (s *Session) Input(args ...string) {
	s.t.Helper()
	output(s.t, proc.Command("xdotool", args...))
}

// Screenshot saves the screen as build/cache/screenshots/<name>.png and returns that path.
func (s *Session) Screenshot(name string) string {
	s.t.Helper()
	path := cachePath("screenshots", name+".png")
	require.NoError(s.t, os.MkdirAll(filepath.Dir(path), 0o755))
	output(s.t, proc.Command("import", "-window", "root", path))
	return path
}

// daemon starts a part of the desktop. Their warnings would bury a failing test's own words.
func (s *Session) daemon(cmd *exec.Cmd) {
	s.t.Helper()
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	require.NoError(s.t, err)
	defer null.Close()
	cmd.Stderr = null
	Run(s.t, cmd)
}

func (s *Session) connect() *dbus.Conn {
	bus, err := dbus.Connect(os.Getenv("DBUS_SESSION_BUS_ADDRESS"))
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = bus.Close() })
	return bus
}

func (s *Session) write(name, content string) string {
	path := filepath.Join(s.dir, name)
	require.NoError(s.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// firstLine starts a server that prints its address once it is ready.
func (s *Session) firstLine(program string, args ...string) string {
	s.t.Helper()
	reader, writer, err := os.Pipe()
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = reader.Close() })
	cmd := proc.Command(program, args...)
	cmd.Stdout = writer
	s.daemon(cmd)
	_ = writer.Close()
	_ = reader.SetReadDeadline(time.Now().Add(Patience))
	line, err := bufio.NewReader(reader).ReadString('\n')
	require.NoError(s.t, err, program)
	return strings.TrimSpace(line)
}

func output(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s\n%s", cmd, out)
	return string(out)
}

func cachePath(parts ...string) string {
	return filepath.Join(machinetest.Root(), "build", "cache", filepath.Join(parts...))
}
