// Package databases_test follows a schema through the built program, with a real keyring and
// a real notification server. In the --real tier aoci and the database servers are real too.
package databases_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"aocitray/app/api"
	"aocitray/app/api/apiclient"
	"aocitray/app/desktoptest"
	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/database"
	"aocitray/backend/database/dbtest"
	"aocitray/backend/engine"
	"aocitray/backend/fault"
	"aocitray/backend/machinetest/traytest"
	"aocitray/backend/platform/proc"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

type journey struct {
	*traytest.Machine
	server *dbtest.Server
	root   string
	// children has a line for each run of aoci or git: whether its environment held the password, then its arguments.
	children string
	// replies is everything that a command printed or an operation answered.
	replies strings.Builder
}

func begin(t *testing.T, kind database.ServerKind) *journey {
	j := &journey{Machine: traytest.New(t, aoci.Program{}), children: filepath.Join(t.TempDir(), "children")}
	j.server = dbtest.Start(t, kind)
	j.root = aocitest.Indexed(t, j.server.Program, "shop")

	git, err := exec.LookPath("git")
	require.NoError(t, err)
	spies := t.TempDir()
	for name, program := range map[string]string{"aoci": j.server.Program.Path, "git": git} {
		script := fmt.Sprintf("#!/bin/sh\ncase $(export -p) in *%s*) has=secret;; *) has=plain;; esac\necho \"$has %s $*\" >>'%s'\nexec '%s' \"$@\"\n",
			dbtest.Marker, name, j.children, program)
		require.NoError(t, os.WriteFile(filepath.Join(spies, name), []byte(script), 0o755))
	}
	t.Setenv("PATH", spies+":"+os.Getenv("PATH"))
	j.run(0, "", "install", "--use", filepath.Join(spies, "aoci"))
	j.run(0, "", "attach", j.root)
	return j
}

func (j *journey) run(exit int, stdin string, args ...string) string {
	j.T.Helper()
	result := j.In(j.root).Typing(stdin).Exits(exit, args...)
	j.replies.WriteString(result.Stdout + result.Stderr)
	return result.Stdout
}

func (j *journey) db(exit int, stdin string, args ...string) (report engine.DatabaseReport) {
	j.T.Helper()
	require.NoError(j.T, json.Unmarshal([]byte(j.run(exit, stdin, append([]string{"db", "--json"}, args...)...)), &report))
	return report
}

func (j *journey) adding(flags ...string) []string {
	return append([]string{"add", "shop", "--source", "primary", "--engine", string(j.server.Engine), "--database", dbtest.Database}, flags...)
}

func (j *journey) url(password string) string {
	return fmt.Sprintf("%s://%s@127.0.0.1:%d/%s", j.server.Engine, url.UserPassword(dbtest.User, password), j.server.Port, dbtest.Database)
}

func (j *journey) call(operation string, request, response any) error {
	address, _ := apiclient.Find(j.Store)
	var answer json.RawMessage
	err := address.Call(j.T.Context(), operation, request, &answer)
	fmt.Fprintf(&j.replies, "%s%v", answer, err)
	if err != nil || response == nil {
		return err
	}
	return json.Unmarshal(answer, response)
}

func (j *journey) writeEntries() {
	aocitest.FillWith(j.T, j.server.Program, j.root, func(c aocitest.Candidate) string {
		return c.Entry(fmt.Sprintf("Sample table at revision %.6s", c.CandidateID), "code:src/b.go")
	})
}

func keyringItems(t *testing.T, desktop *desktoptest.Session) int {
	var unlocked, locked []dbus.ObjectPath
	require.NoError(t, desktop.Bus.Object("org.freedesktop.secrets", "/org/freedesktop/secrets").
		Call("org.freedesktop.Secret.Service.SearchItems", 0, map[string]string{"service": "AOCI Tray"}).Store(&unlocked, &locked))
	return len(unlocked) + len(locked)
}

func TestASchemaChangeIsAnnouncedAcceptedAndIndexed(t *testing.T) {
	for _, kind := range []database.ServerKind{database.PostgreSQL, database.MySQL} {
		t.Run(string(kind), func(t *testing.T) {
			j := begin(t, kind)
			desktop := desktoptest.Start(t)
			desktop.StartKeyring()
			shop := api.ProjectRef{Project: "shop"}
			primary := api.DatabaseRequest{ProjectRef: shop, Source: "primary"}
			assert.NotContains(t, j.run(0, "", "call", "--list"), "aoci_impact")

			j.db(3, j.url(dbtest.Password+"x"), j.adding("--dsn-stdin")...)
			assert.Zero(t, keyringItems(t, desktop))
			fromPowerShell, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(j.url(dbtest.Password) + "\r\n")
			added := j.db(0, fromPowerShell, j.adding("--dsn-stdin")...)
			assert.Equal(t, state.NeedsReview, added.Project.State)
			assert.Equal(t, 1, keyringItems(t, desktop))
			j.db(3, "", "accept", "shop", "--source", "primary", "--snapshot", strings.Repeat("0", 64))
			accepted := j.db(0, "", "accept", "shop", "--source", "primary", "--snapshot", added.Sources[0].Outcome.Snapshot)
			assert.Equal(t, state.ActionUpdateIndex, accepted.Project.Next)
			j.writeEntries()
			assert.Equal(t, state.Aligned, j.db(0, "", "check", "shop").Project.State)
			assert.Contains(t, j.run(0, "", "call", "--list"), "aoci_impact")
			assert.Contains(t, j.run(0, "", "call", "aoci_impact", `{"table":"users"}`), `"path":"src/b.go"`)

			// A night passes, and the resident makes up its check as it starts.
			j.server.AddColumn("users", "phone")
			require.NoError(t, j.Store.UpdateProject("shop", func(p *store.Project) { p.AttachedAt = time.Now().Add(-48 * time.Hour) }))
			resident := desktoptest.Run(t, proc.Command(j.Program, "serve"))
			notification := desktop.WaitNotification(j.server.Namespace() + ".users")
			fmt.Fprint(&j.replies, notification)
			var page database.Page
			require.NoError(t, j.call("database.tables", api.DatabaseTablesRequest{DatabaseRequest: primary, Query: database.TableQuery{OnlyChanged: true}}, &page))
			require.Len(t, page.Tables, 1)
			assert.Equal(t, []database.ColumnChange{{Name: "phone", Now: "text"}}, page.Tables[0].Columns)
			require.NoError(t, j.call("database.accept", api.DatabaseAcceptRequest{DatabaseRequest: primary, Snapshot: page.Snapshot}, &accepted))
			assert.Equal(t, []string{j.server.Ref("users")}, accepted.Project.Drift.Changed)
			j.writeEntries()
			require.NoError(t, j.call("database.add", api.DatabaseFormRequest{ProjectRef: shop, Form: j.server.Form()}, &accepted))
			assert.Equal(t, state.Aligned, accepted.Project.State)

			j.server.Revoke()
			assert.Equal(t, "db_no_tables", fault.Code(j.call("database.test", api.DatabaseFormRequest{ProjectRef: shop, Form: j.server.Form()}, nil)))
			blind := j.db(1, "", "check", "shop").Project
			assert.Equal(t, state.Aligned, blind.State, "the verdict on the code stands")
			assert.Equal(t, "db_no_tables", blind.DatabaseProblems["primary"].Code)
			require.NoError(t, j.call("database.list", shop, nil))
			resident.Stop()
			j.requireNoTrace()

			assert.Empty(t, j.db(0, "", "remove", "shop", "--source", "primary").Project.DatabaseProblems)
			assert.Zero(t, keyringItems(t, desktop))
		})
	}
}

func (j *journey) requireNoTrace() {
	assert.NotContains(j.T, j.replies.String(), dbtest.Marker)
	assert.Empty(j.T, dbtest.FilesWithPassword(j.T, j.Home, j.root, j.children))
	log, err := os.ReadFile(j.children)
	require.NoError(j.T, err)
	require.Contains(j.T, string(log), "secret aoci ", "the spy sees a password where there is one")
	require.Contains(j.T, string(log), "plain git ")
	for line := range strings.Lines(string(log)) {
		if strings.HasPrefix(line, "secret ") {
			assert.Regexp(j.T, `^secret aoci .* database (verify|snapshot|source inspect) `, line)
		}
	}
}

func TestWithNoKeyringTheVariableIsOffered(t *testing.T) {
	j := begin(t, database.PostgreSQL)
	refusal := j.run(3, j.url(dbtest.Password), append([]string{"db", "--json"}, j.adding("--dsn-stdin")...)...)
	assert.Contains(t, refusal, "db_no_keyring")
	assert.Contains(t, refusal, "environment variable")
	j.db(3, "", j.adding()...)
	j.db(3, "", j.adding("--dsn-stdin")...)
	j.db(2, "", j.adding("--credential-env", j.url(dbtest.Password))...)
	j.db(2, "", "accept", "shop")
	j.db(2, "")

	t.Setenv("AOCI_DB_PRIMARY_DSN", j.url(dbtest.Password))
	listing := j.run(0, "", append([]string{"db"}, j.adding()...)...)
	assert.Contains(t, listing, "public.orders (new)")
	_, command, _ := strings.Cut(listing, "To accept: aoci-tray ")
	command, _, _ = strings.Cut(command, "\n")
	assert.Contains(t, j.run(0, "", strings.Fields(command)...), "+ "+j.server.Ref("orders"))
	assert.NotContains(t, j.replies.String(), dbtest.Marker)
	assert.Empty(t, dbtest.FilesWithPassword(t, j.Home, j.root, j.children))
}
