package atomicfile_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"

	"aocitray/backend/platform/atomicfile"
)

func accessList(t *testing.T, path string) string {
	security, err := windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	require.NoError(t, err)
	return security.String()
}

func TestAReplacedFileKeepsItsAccessList(t *testing.T) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	require.NoError(t, err)
	owner := "(A;;FA;;;" + user.User.Sid.String() + ")"
	const everyoneWrites = "(A;;FA;;;WD)"
	lists := []string{"D:P" + owner + everyoneWrites}
	if os.Getenv("WINEPREFIX") == "" { // Wine can add to what a folder hands down, but not take from it.
		lists = append(lists, "D:P"+owner)
	}
	for _, wanted := range lists {
		path := existing(t, 0o644)
		inherited := accessList(t, path)
		security, err := windows.SecurityDescriptorFromString(wanted)
		require.NoError(t, err)
		list, _, err := security.DACL()
		require.NoError(t, err)
		const ownList = windows.DACL_SECURITY_INFORMATION | windows.PROTECTED_DACL_SECURITY_INFORMATION
		require.NoError(t, windows.SetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, ownList, nil, nil, list, nil))
		before := accessList(t, path)
		require.NotEqual(t, inherited, before)

		require.NoError(t, atomicfile.Write(path, []byte("new"), 0o644))
		assert.Equal(t, before, accessList(t, path))
		assertHolds(t, path, "new")
	}
}
