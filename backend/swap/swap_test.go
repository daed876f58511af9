package swap

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/fault"
	"aocitray/backend/platform/digest"
)

func staged(t *testing.T) Replacement {
	source, target := filepath.Join(t.TempDir(), "new"), filepath.Join(t.TempDir(), "program [1]")
	require.NoError(t, os.WriteFile(source, []byte("new"), 0o600))
	require.NoError(t, os.WriteFile(target, []byte("old"), 0o600))
	hash, err := digest.File(source)
	require.NoError(t, err)
	file, err := Stage(source, hash, target)
	require.NoError(t, err)
	return file
}

func content(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func TestEitherWayOutWorksFromEveryStateAndCanBeRepeated(t *testing.T) {
	for renames := range 3 {
		for want, step := range map[string]func(Replacement) error{"new": Replacement.Commit, "old": Replacement.Undo} {
			file := staged(t)
			for _, rename := range [][2]string{{file.Target, file.Aside}, {file.staged(), file.Target}}[:renames] {
				require.NoError(t, os.Rename(rename[0], rename[1]))
			}
			require.NoError(t, step(file))
			require.NoError(t, step(file))
			assert.Equal(t, want, content(file.Target), "after %d renames", renames)
			Sweep(file.Target)
			left, _ := os.ReadDir(filepath.Dir(file.Target))
			assert.Len(t, left, 1)
		}
	}
}

func TestAStagedFileThatChangedIsNotPutInPlace(t *testing.T) {
	file := staged(t)
	require.NoError(t, os.WriteFile(file.staged(), []byte("other"), 0o600))
	assert.Equal(t, "program_altered", fault.Code(file.Commit()))
	assert.Equal(t, "old", content(file.Target))
}

func TestAFilePutThereAfterACrashIsLeftAlone(t *testing.T) {
	file := staged(t)
	require.NoError(t, os.Rename(file.Target, file.Aside))
	require.NoError(t, os.WriteFile(file.Target, []byte("theirs"), 0o600))
	assert.Error(t, file.Commit())
	assert.NoError(t, file.Undo())
	assert.Equal(t, "theirs", content(file.Target))
}

func TestEitherWayOutWorksWhileTheOldProgramHasTwoNames(t *testing.T) {
	for want, step := range map[string]func(Replacement) error{"new": Replacement.Commit, "old": Replacement.Undo} {
		file := staged(t)
		require.NoError(t, os.Link(file.Target, file.Aside))
		require.NoError(t, step(file))
		assert.Equal(t, want, content(file.Target))
		assert.Equal(t, map[string]string{"new": "old"}[want], content(file.Aside))
	}
}
