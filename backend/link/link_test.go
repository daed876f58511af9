package link

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALinkCanOnlyNameAPage(t *testing.T) {
	for _, page := range []string{Overview, Guide, Add, Settings, Project("demo-2"), Update("demo")} {
		assert.Equal(t, page, Page(To(page)))
		assert.Equal(t, page, Page(page))
	}
	for _, hostile := range []string{
		"aoci-tray://withdraw", "aoci-tray://open/project/demo/update?yes=1", `aoci-tray://open/add" --yes`,
		"aoci-tray://open/project/../../api/project.detach", "https://example.invalid/add", "javascript:alert(1)", "/add\n",
	} {
		assert.Equal(t, Overview, Page(hostile), hostile)
	}
}
