package job

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"aocitray/backend/desktop"
	"aocitray/backend/fault"
	"aocitray/backend/platform/paths"
	"aocitray/backend/platform/proc"
)

// findLauncher returns DSH's command line: the one on PATH, else the one inside DSH Desktop.
func findLauncher() (string, error) {
	if path, err := exec.LookPath("dsh"); err == nil {
		return path, nil
	}
	if path := inDesktop("resources", "runtime", "cli", "bin", "dsh.cmd"); path != "" {
		return path, nil
	}
	return "", fault.New("job_no_dsh")
}

func inDesktop(parts ...string) string {
	for _, dir := range desktopFolders() {
		if path := filepath.Join(dir, filepath.Join(parts...)); filepath.IsAbs(path) && paths.Exists(path) {
			return path
		}
	}
	return ""
}

// OpenDSH shows DSH Desktop, or else runs "dsh web" in a terminal, which opens the browser.
func OpenDSH() error {
	home, _ := os.UserHomeDir()
	if app := inDesktop("DeepSeek Harness.exe"); app != "" {
		cmd := proc.Command(app)
		cmd.Dir = home
		if err := cmd.Start(); err != nil {
			return fault.Wrap(err, "job_cannot_open")
		}
		return cmd.Process.Release()
	}
	launcher, err := findLauncher()
	if err != nil {
		return fault.New("job_cannot_open")
	}
	return desktop.Console(home, launcher, "web")
}

// home is the DSH home whose account a job uses: the first that the person chose.
func (r *Runner) home() string { return r.DSH.Homes()[0].Path }

// headless runs DSH to its end, and returns DSH's complaint if it had one. When ctx ends, so does
// DSH with all its children. words must be plain words.
func (r *Runner) headless(ctx context.Context, launcher string, w workspace, overlay string, words ...string) error {
	var complaints tail
	cmd := command(launcher, overlay, words)
	cmd.Dir = string(w)
	cmd.Env = append(cmd.Environ(), "DSH_HOME="+r.home(), "DSH_PERMISSION_MODE=read-only", "DSH_TOOLS_MODE=native")
	cmd.Stdin, cmd.Stderr = strings.NewReader(""), &complaints
	exit, err := proc.RunTree(ctx, cmd, false)
	if err != nil {
		return fault.Wrap(err, "job_dsh_failed")
	}
	if exit != 0 {
		return explain(string(complaints))
	}
	return nil
}

var (
	codedLine = regexp.MustCompile(`(?m)^dsh: ([A-Z_]{4,}): .*`)
	errorLine = regexp.MustCompile(`(?m)^(?:\w*Error: dsh:|error: unknown) .*`)
)

// explain keeps no more than one line of stderr, where later releases stream the model's reasoning.
func explain(stderr string) *fault.Error {
	lines := codedLine.FindAllStringSubmatch(stderr, -1)
	if lines == nil {
		if line := errorLine.FindString(stderr); line != "" {
			return fault.Wrap(oneLine(line), "job_dsh_failed")
		}
		return fault.New("job_dsh_failed")
	}
	line, code := lines[len(lines)-1][0], lines[len(lines)-1][1]
	switch code {
	case "MISSING_CREDENTIAL", "ACCOUNT_SIGN_IN_REQUIRED", "ACCOUNT_SIGNED_OUT":
		return fault.New("job_no_key")
	case "AUTH", "INVALID_CREDENTIAL", "ACCOUNT_TOKEN_INVALID":
		return fault.New("job_key_refused") // The provider's own words may quote the key.
	case "QUOTA", "ACCOUNT_QUOTA":
		return fault.New("job_no_quota")
	case "RATE_LIMIT", "SERVER", "TRANSPORT", "TIMEOUT", "STREAM_CLOSED":
		return fault.Wrap(oneLine(line), "job_provider_down")
	}
	return fault.Wrap(oneLine(line), "job_dsh_failed")
}

func oneLine(line string) error { return fmt.Errorf("%.400s", strings.TrimSpace(line)) }

// tail keeps the end of a stream that can run for hours.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const most = 32 << 10
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-most):]
	return len(p), nil
}
