// Command build runs, tests and packages AOCI Tray: go run ./build <task>.
//
// Each task is a function that installs what it lacks and then runs other programs, from the top
// of the checkout. What it downloads or builds for its own use goes to build/cache, which can be
// deleted at any time. A target says for which system the programs are built, and how.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"aocitray/backend/buildinfo"
	"aocitray/backend/update"
)

func main() {
	err := enterCheckout()
	if err == nil {
		err = tasks().Execute()
	}
	if err == nil {
		return
	}
	if _, described := errors.AsType[reported](err); !described {
		fmt.Fprintln(os.Stderr, "build:", err)
	}
	os.Exit(1)
}

// reported is a failure that the task has described already.
type reported struct{ error }

// enterCheckout goes to the top of the checkout, wherever the command was typed.
func enterCheckout() error {
	_, thisFile, _, _ := runtime.Caller(0)
	return os.Chdir(filepath.Dir(filepath.Dir(thisFile)))
}

func tasks() *cobra.Command {
	root := &cobra.Command{Use: "go run ./build", SilenceUsage: true, SilenceErrors: true}
	root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: root.Use}
	root.CompletionOptions.DisableDefaultCmd = true
	root.AddCommand(
		plainTask("run", "Install what is missing, build the app and start it", runApp),
		plainTask("demo", "Start the app offline in a scratch home, with a stand-in aoci and a sample project", demo),
		testTask(),
		task("bench [PACKAGE]...", "Run the benchmarks, each beside its baseline", cobra.ArbitraryArgs, bench),
		plainTask("lint", "Check the Go, JavaScript and TypeScript sources", lint),
		plainTask("generate", "Write the TypeScript types of the API", generateTypes),
		plainTask("icons", "Render build/icons/*.svg, with rsvg-convert", renderIcons),
		plainTask("dsh", "Install the DSH release that the tests run, into "+dshDir, installDSH),
		task("resident OS/ARCH", `Build aoci-tray into build/bin; "wails build" calls this`, cobra.ExactArgs(1), buildForWails),
		packageTask(),
		task("sign FILE...", "Sign Windows programs with the certificate in "+certificateVariable, cobra.MinimumNArgs(1), sign),
		plainTask("keygen", "Print a new private key for "+updateKeyVariable, printNewKey),
	)
	return root
}

func task(use, short string, accepts cobra.PositionalArgs, do func(args []string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: accepts,
		RunE: func(_ *cobra.Command, args []string) error { return do(args) },
	}
}

// plainTask is a task without arguments.
func plainTask(use, short string, do func() error) *cobra.Command {
	return task(use, short, cobra.NoArgs, func([]string) error { return do() })
}

func testTask() *cobra.Command {
	var realTier bool
	cmd := task("test [PACKAGE]...", "Run every test that this machine can run", cobra.ArbitraryArgs, func(packages []string) error {
		return test(packages, realTier)
	})
	cmd.Flags().BoolVar(&realTier, "real", false, "use the real aoci and real databases, and run the full stress tests")
	return cmd
}

func packageTask() *cobra.Command {
	var options packaging
	cmd := plainTask("package", "Write the installer, the portable archives and their sums to build/dist", options.run)
	flags := cmd.Flags()
	flags.StringVar(&options.version, "version", buildinfo.Version, "the version to stamp")
	flags.BoolVar(&options.pinSums, "pin-sums", false, "build in the official checksums of the pinned aoci release")
	flags.StringVar(&options.notes, "notes", "", "what is new, for the update feed")
	return cmd
}

func generateTypes() error { return run(command("go", "run", "./app/api/tsgen")) }

func buildForWails(args []string) error { return parseTarget(args[0]).buildResident(binDir) }

func printNewKey() error {
	_, private := update.NewKey()
	_, err := fmt.Println(private)
	return err
}
