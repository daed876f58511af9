// Command build runs, tests and packages AOCI Tray: go run ./build <task>.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"aocitray/backend/buildinfo"
	"aocitray/backend/update"
)

func main() {
	_, source, _, _ := runtime.Caller(0)
	if err := os.Chdir(filepath.Dir(filepath.Dir(source))); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	if err := tasks().Execute(); err != nil {
		if _, told := errors.AsType[reported](err); !told {
			fmt.Fprintln(os.Stderr, "build:", err)
		}
		os.Exit(1)
	}
}

// reported is a failure that the task has described already.
type reported struct{ error }

func tasks() *cobra.Command {
	root := &cobra.Command{Use: "go run ./build", SilenceUsage: true, SilenceErrors: true}
	root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: root.Use}
	root.CompletionOptions.DisableDefaultCmd = true
	add := func(use, short string, args cobra.PositionalArgs, run func(args []string) error) *cobra.Command {
		task := &cobra.Command{Use: use, Short: short, Args: args, RunE: func(_ *cobra.Command, args []string) error { return run(args) }}
		root.AddCommand(task)
		return task
	}
	plain := func(use, short string, run func() error) *cobra.Command {
		return add(use, short, cobra.NoArgs, func([]string) error { return run() })
	}

	plain("run", "Install what is missing, build the app and start it", runApp)
	plain("demo", "Start the app offline in a scratch home, with a stand-in aoci and a sample project", demo)
	var realTier bool
	add("test [PACKAGE]...", "Run every test that this machine can run", cobra.ArbitraryArgs, func(packages []string) error {
		return test(packages, realTier)
	}).Flags().BoolVar(&realTier, "real", false, "use the real aoci and real databases, and run the full stress tests")
	add("bench [PACKAGE]...", "Run the benchmarks, each beside its baseline", cobra.ArbitraryArgs, bench)
	plain("lint", "Check the Go, JavaScript and TypeScript sources", lint)
	plain("generate", "Write the TypeScript types of the API", func() error { return run(command("go", "run", "./app/api/tsgen")) })
	plain("icons", "Render build/icons/*.svg, with rsvg-convert", renderIcons)
	plain("dsh", "Install the DSH release that the tests run, into build/cache/dsh", installDSH)
	add("resident OS/ARCH", `Build aoci-tray into build/bin; "wails build" calls this`, cobra.ExactArgs(1), func(args []string) error {
		return parseTarget(args[0]).buildResident(binDir)
	})
	var options packaging
	flags := plain("package", "Write the installer, the portable archives and their sums to build/dist", options.run).Flags()
	flags.StringVar(&options.version, "version", buildinfo.Version, "the version to stamp")
	flags.BoolVar(&options.pinSums, "pin-sums", false, "build in the official checksums of the pinned aoci release")
	flags.StringVar(&options.notes, "notes", "", "what is new, for the update feed")
	add("sign FILE...", "Sign Windows programs with the certificate in "+certificateVariable, cobra.MinimumNArgs(1), sign)
	plain("keygen", "Print a new private key for "+updateKeyVariable, func() error {
		_, private := update.NewKey()
		_, err := fmt.Println(private)
		return err
	})
	return root
}

func command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Environ(), os.Stdin, os.Stdout, os.Stderr
	return cmd
}

func commandIn(dir, program string, args ...string) *exec.Cmd {
	cmd := command(program, args...)
	cmd.Dir = dir
	return cmd
}

// run runs commands in turn, until one fails.
func run(commands ...*exec.Cmd) error {
	for _, cmd := range commands {
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("%s: %w", cmd, err)
		}
	}
	return nil
}

func withEnv(cmd *exec.Cmd, variables ...string) *exec.Cmd {
	cmd.Env = append(cmd.Env, variables...)
	return cmd
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

func absolute(path string) string {
	path, _ = filepath.Abs(path)
	return path
}

func say(format string, args ...any) { fmt.Fprintf(os.Stderr, "==> "+format+"\n", args...) }
