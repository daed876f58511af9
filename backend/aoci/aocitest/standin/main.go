// Command standin takes the place of aoci in tests. It hashes real files and answers in aoci's
// shapes; the contract suite in backend/aoci holds it to the real program.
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

	"aocitray/backend/aoci/aocitest/knobs"
)

// Both can be set with -ldflags -X.
var (
	version = "0.1.0-rc21"
	shapes  = os.Getenv(knobs.ShapesVariable)
	// builtShapes wins over the variable.
	builtShapes string
)

func later() bool { return builtShapes == "later" || shapes == "later" }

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
var commands = map[string]func(call) (any, error){}

type exiting struct {
	status int
	answer any
}

type refusal struct {
	status        int
	code, message string
	details       any
}

func (r refusal) Error() string { return r.message }

func refuse(status int, code, format string, args ...any) refusal {
	return refusal{status: status, code: code, message: fmt.Sprintf(format, args...)}
}

func main() {
	answer, err := run(os.Args[1:])
	status := 0
	if err != nil {
		r, known := errors.AsType[refusal](err)
		if !known {
			r = refuse(1, "command_failed", "%v", err)
		}
		envelope := object{"version": 1, "ok": false, "exit_code": r.status, "error_code": r.code, "message": r.message}
		if r.details != nil {
			envelope["details"] = r.details
		}
		answer = exiting{r.status, envelope}
	}
	if e, ok := answer.(exiting); ok {
		status, answer = e.status, e.answer
	}
	show(answer)
	os.Exit(status)
}

func show(answer any) {
	switch answer := answer.(type) {
	case nil:
	case string:
		fmt.Println(answer)
	default:
		fmt.Println(encode(answer))
	}
}

func encode(answer any) string {
	if report, ok := answer.(object); ok && later() {
		report["not_yet_invented"] = object{"list": []int{1}}
	}
	text, _ := json.Marshal(answer)
	return string(text)
}

func run(args []string) (any, error) {
	flags := pflag.NewFlagSet("aoci", pflag.ContinueOnError)
	for name := range strings.FieldsSeq("json version force dry-run detach stop replace") {
		flags.Bool(name, false, "")
	}
	for name := range strings.FieldsSeq(`repo locale action pattern pattern-kind reason reviewed-by path candidate-file preview-file
		source source-id engine database-name credential-env snapshot-sha object connect-timeout query-timeout`) {
		flags.String(name, "", "")
	}
	flags.StringSlice("namespace", nil, "")
	flags.StringSlice("exclude-table", nil, "")
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	c := call{flags: flags}
	c.root, _ = filepath.Abs(c.flag("repo"))
	if c.on("version") {
		c.reach("--version")
		return fmt.Sprintf("aoci version %s (commit standin, built never)", version), nil
	}
	words := flags.Args()
	for n := len(words); n > 0; n-- {
		name := strings.Join(words[:n], " ")
		command := commands[name]
		if command == nil || !later() && name == "ui" {
			continue
		}
		if slices.Contains(c.reach(name).Garble, name) {
			return "<<garbled>>", nil
		}
		if info, err := os.Stat(c.root); err != nil || !info.IsDir() {
			return nil, refuse(3, "config", "no folder at --repo %s", c.root)
		}
		c.args = words[n:]
		return command(c)
	}
	return nil, fmt.Errorf("unknown command %q", strings.Join(words, " "))
}
