// Command standin takes the place of aoci in tests. It hashes real files and answers in aoci's
// shapes, in words of its own. It does only what our tests need, and prints only the fields that
// we read. The contract suite in backend/aoci holds it to the real program.
//
// A process serves one repository. A command or a tool compares it with its baseline afresh
// (check.go), and returns its answer or ends with a call of refuse. The version that it was built
// as picks one of aoci's releases to play. A test can make any step slow or fail (faults.go).
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	semver "aocitray/backend/platform/version"
)

// version is the release that this build plays. It is set with -ldflags -X.
var version = "0.1.0-rc23"

// The releases at which aoci changed something that we depend on.
const (
	// From here on aoci takes any file name, passes over files that it cannot describe, and sets
	// up repositories that track links and secrets.
	mended = "0.1.0-rc15"
	// From here on a cursor belongs to one process, and a read writes no configuration.
	secondLine = "0.2.0-rc1"
)

// since reports whether this build plays that release or a later one.
func since(release string) bool { return semver.Compare(version, release) >= 0 }

type object = map[string]any

// A command returns prose as a string, or a report.
var commands = map[string]func() any{
	"init":                         initialise,
	"scan":                         scan,
	"check":                        check,
	"mcp":                          serve,
	"ui":                           panel,
	"config list":                  func() any { return readConfig() },
	"config get":                   getConfig,
	"config set":                   setConfig,
	"scope rule list":              func() any { return readConfig().Scope.Rules },
	"scope rule add":               editScope(addRule),
	"scope rule remove":            editScope(removeRule),
	"scope observe-policy":         editScope(func(p *policy) { p.Observe = operands[0] }),
	"scope approval-mode":          editScope(func(p *policy) { p.Approval = operands[0] }),
	"scope preview":                previewScope,
	"scope acknowledge":            acknowledgeTests,
	"scope apply":                  applyScope,
	"database source add":          addSource,
	"database source inspect":      inspectSource,
	"database snapshot":            func() any { return takeSnapshot() },
	"database verify":              verifySource,
	"database baseline accept":     acceptSnapshot,
	"database cognition bootstrap": bootstrap,
	"cognition system lineage":     projection,
	"cognition system relations":   projection,
	"cognition system impact":      impact,
}

var (
	// operands are the words that follow the command.
	operands []string
	// exitStatus is set by a command whose report comes with a status other than 0.
	exitStatus int

	namespaces    = pflag.StringSlice("namespace", []string{"public"}, "")
	excludeTables = pflag.StringSlice("exclude-table", nil, "")
)

func flag(name string) string { return pflag.Lookup(name).Value.String() }

func main() {
	for name := range strings.FieldsSeq("json version detach stop replace") {
		pflag.Bool(name, false, "")
	}
	for name := range strings.FieldsSeq(`repo locale action pattern pattern-kind reason reviewed-by
		candidate-file preview-file approval-file source source-id engine database-name credential-env
		snapshot-sha object connect-timeout query-timeout`) {
		pflag.String(name, "", "")
	}
	pflag.Parse()

	answer, refused := try(run)
	if refused != nil {
		answer, exitStatus = refused, refused.Status
	}
	if answer != nil {
		fmt.Println(encode(answer))
	}
	os.Exit(exitStatus)
}

func run() any {
	if flag("version") == "true" {
		reach("--version")
		return fmt.Sprintf("aoci version %s (commit standin, built never)", version)
	}
	words := pflag.Args()
	for n := range len(words) + 1 {
		name := strings.Join(words[:n], " ")
		if commands[name] == nil {
			continue
		}
		if slices.Contains(reach(name).Garble, name) {
			return "<<garbled>>"
		}
		operands = words[n:]
		return commands[name]()
	}
	panic(fmt.Sprintf("the stand-in has no command %q", words))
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

// refusal is aoci's error envelope.
type refusal struct {
	Status  int    `json:"exit_code"`
	Code    string `json:"error_code"`
	Message string `json:"message"`
}

// refuse ends the command or the tool that try is running.
func refuse(status int, code, message string) { panic(&refusal{status, code, message}) }

// must refuses if a file or the network has failed.
func must(err error) {
	if err != nil {
		refuse(1, "command_failed", err.Error())
	}
}

// try returns a step's answer, or its refusal.
func try(step func() any) (answer any, refused *refusal) {
	defer func() {
		cause := recover()
		refused, _ = cause.(*refusal)
		if cause != nil && refused == nil {
			panic(cause)
		}
	}()
	return step(), nil
}
