package notify

import (
	"encoding/xml"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestUsersTextStaysTextInAToast(t *testing.T) {
	const hostile = `R&D <image src="x"/> ]]> $(calc) "项目"`
	const link = "aoci-tray://open/project/a?x=1&y=2"
	document, err := Notification{Title: hostile, Body: "a\x01b", Link: link, Actions: []Button{{hostile, link}}}.ToastXML()
	require.NoError(t, err)

	var read toastDocument
	require.NoError(t, xml.Unmarshal([]byte(document), &read))
	assert.Equal(t, []string{hostile, "a\uFFFDb"}, read.Binding.Lines)
	assert.Equal(t, []toastAction{{Label: hostile, Activation: "protocol", Link: link}}, read.Buttons.Actions)
	assert.Equal(t, link, read.Launch)
}

func TestToastHasTheShapeThatWindowsTakes(t *testing.T) {
	document, err := Notification{Title: "T", Body: "B", Link: "aoci-tray://open"}.ToastXML()
	require.NoError(t, err)
	assert.Equal(t, `<toast activationType="protocol" launch="aoci-tray://open"><visual>`+
		`<binding template="ToastGeneric"><text>T</text><text>B</text></binding></visual></toast>`, document)
}

func TestAToastWithEmojiReachesWindowsWhole(t *testing.T) {
	const name = "🚀 launch 𠮷野家"
	document, err := Notification{Title: name, Body: name, Actions: []Button{{name, "aoci-tray://open"}}}.ToastXML()
	require.NoError(t, err)
	// This is what go-ole hands over.
	units := utf16.Encode([]rune(document))[:utf8.RuneCountInString(document)]

	var read toastDocument
	require.NoError(t, xml.Unmarshal([]byte(string(utf16.Decode(units))), &read))
	assert.Equal(t, []string{name, name}, read.Binding.Lines)
	assert.Equal(t, name, read.Buttons.Actions[0].Label)
}
