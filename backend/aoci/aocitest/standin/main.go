// Command standin takes the place of aoci in tests. It hashes real files and answers in aoci's
// shapes, in words of its own. The contract suite in backend/aoci holds it to the real program.
//
// Every command and tool starts by comparing the repository with its baseline (check.go), and
// keeps nothing else between calls. The version that it was built as picks the behaviour of one
// of aoci's releases (release.go). A test can make any step slow or fail (faults.go).
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

type object = map[string]any

// call is one run of a command.
type call struct {
	repo
	flags *pflag.FlagSet
	args  []string
}

func (c call) flag(name string) string { return c.flags.Lookup(name).Value.String() }
func (c call) on(name string) bool     { return c.flag(name) == "true" }

// A command returns prose as a string, or a report; exiting wraps either.
var commands = map[string]func(call) (any, error){
	"init":                         configured(initialise),
	"scan":                         configured(scan),
	"check":                        check,
	"mcp":                          serve,
	"ui":                           ui,
	"config list":                  configured(listConfig),
	"config get":                   configured(getConfig),
	"config set":                   configured(setConfig),
	"scope rule list":              configured(listRules),
	"scope rule remove":            configured(removeRule),
	"scope rule add":               configured(addRule),
	"scope observe-policy":         configured(setObservePolicy),
	"scope approval-mode":          configured(setApprovalMode),
	"scope preview":                configured(preview),
	"scope acknowledge":            acknowledge,
	"scope apply":                  applyScope,
	"database source add":          configured(addSource),
	"database source inspect":      withSource(inspectSource),
	"database snapshot":            withSource(snapshotSource),
	"database verify":              withSource(verifySource),
	"database baseline accept":     withSource(acceptSnapshot),
	"database cognition bootstrap": bootstrap,
	"cognition system lineage":     projection,
	"cognition system relations":   projection,
	"cognition system impact":      impact,
}

// exiting is an answer that comes with an exit status other than 0.
type exiting struct {
	status int
	answer any
}

// refusal is printed as aoci's error envelope.
type refusal struct {
	status        int
	code, message string
}

func (r refusal) Error() string { return r.message }

func refuse(status int, code, format string, args ...any) refusal {
	return refusal{status: status, code: code, message: fmt.Sprintf(format, args...)}
}

func main() {
	answer, err := run(os.Args[1:])
	if err != nil {
		answer = envelope(err)
	}
	if exit, ok := answer.(exiting); ok {
		show(exit.answer)
		os.Exit(exit.status)
	}
	show(answer)
}

func envelope(err error) exiting {
	r, known := errors.AsType[refusal](err)
	if !known {
		r = refuse(1, "command_failed", "%v", err)
	}
	return exiting{r.status, object{"version": 1, "ok": false, "exit_code": r.status, "error_code": r.code, "message": r.message}}
}

func show(answer any) {
	if answer != nil {
		fmt.Println(encode(answer))
	}
}

// encode leaves prose as it is. Reports of the newest release gain a field that no client knows.
func encode(answer any) string {
	if prose, ok := answer.(string); ok {
		return prose
	}
	if report, ok := answer.(object); ok && since(secondLine) {
		report["not_yet_invented"] = object{"list": []int{1}}
	}
	text, _ := json.Marshal(answer)
	return string(text)
}

func parseFlags(args []string) (*pflag.FlagSet, error) {
	flags := pflag.NewFlagSet("aoci", pflag.ContinueOnError)
	for name := range strings.FieldsSeq("json version detach stop replace") {
		flags.Bool(name, false, "")
	}
	for name := range strings.FieldsSeq(`repo locale action pattern pattern-kind reason reviewed-by candidate-file preview-file approval-file
		source source-id engine database-name credential-env snapshot-sha object connect-timeout query-timeout`) {
		flags.String(name, "", "")
	}
	flags.StringSlice("namespace", nil, "")
	flags.StringSlice("exclude-table", nil, "")
	return flags, flags.Parse(args)
}

// findCommand splits words into the longest command that they begin with, and its arguments.
func findCommand(words []string) (name string, args []string) {
	for n := len(words); n > 0; n-- {
		name = strings.Join(words[:n], " ")
		if commands[name] != nil {
			return name, words[n:]
		}
	}
	return "", nil
}

func run(args []string) (any, error) {
	flags, err := parseFlags(args)
	if err != nil {
		return nil, err
	}
	c := call{flags: flags}
	c.root, _ = filepath.Abs(c.flag("repo"))
	if c.on("version") {
		c.reach("--version")
		return fmt.Sprintf("aoci version %s (commit standin, built never)", version), nil
	}
	name, args := findCommand(flags.Args())
	if name == "" || name == "ui" && !since(mended) {
		return nil, fmt.Errorf("unknown command %q", strings.Join(flags.Args(), " "))
	}
	faults := c.reach(name)
	if slices.Contains(faults.Garble, name) {
		return "<<garbled>>", nil
	}
	if info, err := os.Stat(c.root); err != nil || !info.IsDir() {
		return nil, refuse(3, "config", "no folder at --repo %s", c.root)
	}
	c.args = args
	return commands[name](c)
}
