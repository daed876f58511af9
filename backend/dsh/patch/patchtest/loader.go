package patchtest

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/platform/proc"
)

const loader = `
const fs = require('fs'), [script, file] = process.argv.slice(1)
const boot = require('module').createRequire(fs.realpathSync(script)).resolve('@deepseek-ai/dsh-app-boot')
import(require('url').pathToFileURL(boot)).then(({ loadOverlayPatches }) => {
  process.stdout.write(JSON.stringify(JSON.parse(fs.readFileSync(0)).map(bytes => {
    fs.writeFileSync(file, Buffer.from(bytes ?? '', 'base64'))
    try { return { entries: loadOverlayPatches('dsh', file) } } catch (error) { return { refusal: String(error) } }
  })))
})`

// Reading is what DSH's loader made of a file.
type Reading struct {
	Entries []any
	Refusal string
}

// ReadWithDSH gives many files to the real DSH's loader, in one process.
func ReadWithDSH(t *testing.T, files [][]byte) (readings []Reading) {
	t.Helper()
	node, script := dshtest.Need(t)
	input, err := json.Marshal(files)
	require.NoError(t, err)
	result, err := proc.Run(t.Context(), proc.Spec{Path: node, Args: []string{"-e", loader, script, t.TempDir() + "/patch.yml"}, Stdin: input})
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(result.Stdout, &readings), string(result.Stderr))
	require.Len(t, readings, len(files))
	return readings
}
