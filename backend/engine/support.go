package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"slices"

	"aocitray/backend/archive"
	"aocitray/backend/crash"
	"aocitray/backend/fault"
	"aocitray/backend/platform/lazy"
	"aocitray/backend/store"
)

var (
	// Somebody else's words can quote a line of any file, so details stay out.
	detailField  = lazy.Regexp(`"detail": "(?:[^"\\]|\\.)*"`)
	loggedError  = lazy.Regexp(`(?m)\b(error|err|detail)=.*$`)
	runtimeError = lazy.Regexp(`^(panic: runtime error|fatal error|SIG\w+): .*`)
	// A proxy or a mirror can carry a password or a token in its address.
	urlSecrets = lazy.Regexp(`(://)[^/\s"]*@|([?#])[^\s"]*=[^\s"]*`)
)

// SupportBundle returns a zip for a bug report. It is built from a fixed list, and holds names
// and paths but no secret, token, index entry or source text.
func (e *Engine) SupportBundle(ctx context.Context) ([]byte, error) {
	diagnosis, err := e.Diagnose(ctx)
	if err != nil {
		return nil, err
	}
	changes, err := e.Changes()
	if err != nil {
		return nil, err
	}
	snapshot := withoutPrivateWords(e.Snapshot())
	files := map[string][]byte{}
	for name, value := range map[string]any{"diagnosis.json": diagnosis, "snapshot.json": snapshot, "changes.json": changes} {
		text, err := json.MarshalIndent(value, "", "  ")
		if err != nil {
			return nil, err
		}
		files[name] = detailField().ReplaceAll(text, []byte(`"detail": ""`))
	}
	for name, text := range e.logFiles("aoci-tray.log*") {
		files[name] = loggedError().ReplaceAll(text, []byte("$1=…"))
	}
	for name, text := range e.logFiles(crash.TracePattern) {
		files[name] = withoutPanicText(text)
	}
	for name, text := range files {
		files[name] = urlSecrets().ReplaceAll(text, []byte("$1$2"))
	}
	return archive.Zip(files)
}

// withoutPrivateWords drops the addresses in the settings, and what tasks quote: a hook may print source.
func withoutPrivateWords(snapshot Snapshot) Snapshot {
	for _, setting := range addressSettings {
		if address := setting.in(&snapshot.Settings.Network); *address != "" {
			*address = "(set)"
		}
	}
	for i := range snapshot.Tasks {
		snapshot.Tasks[i].Progress.Step.Args = nil
	}
	for i, failure := range snapshot.Failures {
		snapshot.Failures[i].Problem = fault.New(failure.Problem.Code)
	}
	return snapshot
}

// logFiles reads the logs that match a pattern, by their names in the bundle.
func (e *Engine) logFiles(pattern string) map[string][]byte {
	files := map[string][]byte{}
	names, _ := fs.Glob(os.DirFS(e.Store.Dir), store.LogsFolder+"/"+pattern)
	for _, name := range names {
		files[name], _ = os.ReadFile(e.Store.Path(name))
	}
	return files
}

// withoutPanicText keeps a trace's stacks. The text above them can quote anything, unless it is Go's own.
func withoutPanicText(trace []byte) []byte {
	text, stacks, _ := bytes.Cut(trace, []byte("\ngoroutine "))
	return slices.Concat(runtimeError().Find(text), []byte("\ngoroutine "), stacks)
}
