package desktoptest

import (
	"bytes"
	"image"
	"image/color"
	"regexp"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"
	"github.com/stretchr/testify/require"

	"aocitray/backend/platform/proc"
)

const (
	iconInterface = "org.kde.StatusNotifierItem"
	iconPath      = "/StatusNotifierItem"
)

var dockedWindow = regexp.MustCompile(`(?m)^ {6,}0x\w+ .*: \(".+"\)`)

// MenuItem is a visible item of the tray menu.
type MenuItem struct {
	// Label is the text as the person reads it. Under names the item whose submenu holds this one.
	Label, Under string
	Enabled      bool

	id int32
}

type menuNode struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

// TrayIcons lists the bus names of the programs whose icon the taskbar has taken.
func (s *Session) TrayIcons() (names []string) {
	icons, err := s.registeredIcons()
	require.NoError(s.t, err)
	for _, icon := range icons {
		name, _, _ := strings.Cut(icon, "/")
		names = append(names, name)
	}
	return names
}

func (s *Session) registeredIcons() (icons []string, err error) {
	const watcher = "org.kde.StatusNotifierWatcher"
	err = s.Bus.Object(watcher, "/StatusNotifierWatcher").StoreProperty(watcher+".RegisteredStatusNotifierItems", &icons)
	return icons, err
}

// TrayShows reports whether the tray icon is that picture now.
func (s *Session) TrayShows(picture image.Image) bool {
	var sizes []pixmap
	for _, name := range s.TrayIcons() {
		_ = s.Bus.Object(name, iconPath).StoreProperty(iconInterface+".IconPixmap", &sizes)
	}
	return len(sizes) == 1 && bytes.Equal(sizes[0].ARGB, argb(picture))
}

type pixmap struct {
	Width, Height int32
	ARGB          []byte
}

func argb(picture image.Image) (pixels []byte) {
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			pixel := color.NRGBAModel.Convert(picture.At(x, y)).(color.NRGBA)
			pixels = append(pixels, pixel.A, pixel.R, pixel.G, pixel.B)
		}
	}
	return pixels
}

// Menu lists the tray menu from top to bottom, each submenu after its item. It is empty with no icon.
func (s *Session) Menu() (items []MenuItem) {
	for _, name := range s.TrayIcons() {
		var revision uint32
		var root menuNode
		if s.menuCall(name, "GetLayout", int32(0), int32(-1), []string{}).Store(&revision, &root) == nil {
			items = append(items, root.items("")...)
		}
	}
	return items
}

func (n menuNode) items(under string) (items []MenuItem) {
	for _, variant := range n.Children {
		var child menuNode
		if variant.Store(&child) != nil {
			continue
		}
		property := func(name string) any { return child.Properties[name].Value() }
		if property("visible") == false || property("type") == "separator" {
			continue
		}
		label, _ := property("label").(string)
		label = strings.ReplaceAll(label, "__", "_")
		items = append(items, MenuItem{
			Label: label, Under: under, id: child.ID,
			Enabled: property("enabled") != false,
		})
		items = append(items, child.items(label)...)
	}
	return items
}

// WaitMenu waits for an item whose label holds text. With two texts, the first is looked for in
// the label of the item whose submenu holds it; with one, only the top menu is searched.
func (s *Session) WaitMenu(texts ...string) MenuItem {
	s.t.Helper()
	var menu []MenuItem
	found := -1
	if !eventually(func() bool {
		menu = s.Menu()
		found = slices.IndexFunc(menu, func(item MenuItem) bool {
			if len(texts) == 1 {
				return item.Under == "" && strings.Contains(item.Label, texts[0])
			}
			return strings.Contains(item.Under, texts[0]) && strings.Contains(item.Label, texts[1])
		})
		return found >= 0
	}) {
		s.t.Fatalf("the tray menu has no %q: %+v", texts, menu)
	}
	return menu[found]
}

// ClickMenu waits for an item as WaitMenu does, and for it to be enabled, and clicks it.
func (s *Session) ClickMenu(texts ...string) {
	s.t.Helper()
	var item MenuItem
	Wait(s.t, "an enabled "+strings.Join(texts, " > "), func() bool {
		item = s.WaitMenu(texts...)
		return item.Enabled
	})
	for _, name := range s.TrayIcons() {
		// Quit can end the program before it answers.
		_ = s.menuCall(name, "Event", item.id, "clicked", dbus.MakeVariant(0), uint32(0))
	}
}

func (s *Session) menuCall(name, method string, args ...any) *dbus.Call {
	return s.Bus.Object(name, iconPath+"/menu").Call("com.canonical.dbusmenu."+method, 0, args...)
}

// DockedIcons counts the icons of Windows programs that the taskbar shows. See StartForWine.
func (s *Session) DockedIcons() int {
	// Each icon sits in a socket of the taskbar, and is the only window there that is not the taskbar's.
	tree := output(s.t, proc.Command("xwininfo", "-tree", "-name", "panel"))
	return len(dockedWindow.FindAllString(tree, -1))
}
