package browsertest

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/platform/digest"
	"aocitray/backend/platform/self"
	"aocitray/backend/release"
	"aocitray/backend/release/releasetest"
)

func TestADownloadGoesOnAfterACancelAndAfterARestartOfTheResident(t *testing.T) {
	m := newMachine(t)
	archive := releasetest.Path(release.Pinned, filepath.Base(release.New(m.Store).Status().Links.Archive))
	// Each answer falls silent after two fifths of the file, so the third one ends it.
	part := len(m.Releases.File(archive))*2/5 + 1
	m.Releases.Misbehave(archive, releasetest.StallAfter(part))

	m.drive("interruptions", map[string]any{"exe": m.Program})

	var asked []string
	for _, request := range m.Releases.Requests() {
		if byteRange, isArchive := strings.CutPrefix(request, archive); isArchive {
			asked = append(asked, strings.TrimSpace(byteRange))
		}
	}
	assert.Equal(t, []string{"", fmt.Sprintf("bytes=%d-", part), fmt.Sprintf("bytes=%d-", 2*part)}, asked, "no byte is fetched twice")
	published, err := digest.File(m.Aoci.Path)
	require.NoError(t, err)
	assert.True(t, digest.Matches(filepath.Join(m.BinDir, self.Exe("aoci")), published))
}
