package git

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"aocitray/backend/fault"
	"aocitray/backend/platform/proc"
)

func TestADriveThatRecordsNoOwnerIsAnOwnershipRefusalAndNoPlainFolder(t *testing.T) {
	said := "fatal: detected dubious ownership in repository at 'E:/code'\n'E:/code' is on a file system that does not record ownership\n" +
		"\tgit config --global --add safe.directory E:/code\n"
	assert.Equal(t, "git_ownership", fault.Code(Repo{Root: t.TempDir()}.classify(proc.Result{Exit: 128, Stderr: []byte(said)})))
}
