package notify

import (
	"encoding/xml"
	"fmt"
	"strings"
	"unicode/utf16"
)

// Windows rejects a toast that has more buttons.
const maxToastActions = 5

type toastDocument struct {
	XMLName    xml.Name `xml:"toast"`
	Activation string   `xml:"activationType,attr,omitempty"`
	Launch     string   `xml:"launch,attr,omitempty"`
	Binding    struct {
		Template string   `xml:"template,attr"`
		Lines    []string `xml:"text"`
	} `xml:"visual>binding"`
	Buttons *toastButtons `xml:"actions"`
	Audio   *toastAudio   `xml:"audio"`
}

type toastAudio struct {
	Silent bool `xml:"silent,attr"`
}

type toastButtons struct {
	Actions []toastAction `xml:"action"`
}

type toastAction struct {
	Label      string `xml:"content,attr"`
	Activation string `xml:"activationType,attr"`
	Link       string `xml:"arguments,attr"`
}

// ToastXML is the notification as Windows takes it.
func (n Notification) ToastXML() (string, error) {
	toast := toastDocument{Launch: n.Link}
	if n.Link != "" {
		toast.Activation = "protocol"
	}
	toast.Binding.Template, toast.Binding.Lines = "ToastGeneric", []string{n.Title, n.Body}
	if n.Silent {
		toast.Audio = &toastAudio{Silent: true}
	}
	if len(n.Actions) > 0 {
		toast.Buttons = &toastButtons{}
	}
	for _, action := range n.Actions[:min(len(n.Actions), maxToastActions)] {
		toast.Buttons.Actions = append(toast.Buttons.Actions, toastAction{Label: action.Label, Activation: "protocol", Link: action.Link})
	}
	document, err := xml.Marshal(toast)
	return escapeWideCharacters(string(document)), err
}

// escapeWideCharacters writes emoji and rare Chinese characters as character references.
// go-ole gives Windows a text's length in runes, where UTF-16 units are wanted. Each character
// that takes two units would cut one off the document's end, and the toast would be refused.
func escapeWideCharacters(document string) string {
	var escaped strings.Builder
	for _, character := range document {
		if utf16.RuneLen(character) == 2 {
			fmt.Fprintf(&escaped, "&#x%X;", character)
		} else {
			escaped.WriteRune(character)
		}
	}
	return escaped.String()
}
