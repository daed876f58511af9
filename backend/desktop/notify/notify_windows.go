package notify

import (
	"errors"
	"runtime"
	"sync"

	"git.sr.ht/~jackmordaunt/go-toast/v2/wintoast"
	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

// build/installer.nsi writes the same keys, so that links work before the first start.
const (
	appID       = "AOCITray.App"
	identityKey = `Software\Classes\AppUserModelId\` + appID
	schemeKey   = `Software\Classes\` + Scheme
)

// Notifier sends notifications. It is safe for concurrent use.
type Notifier struct{ open func(link string) }

// toastThread runs each function it is sent on one thread that lives as long as we do,
// because the Windows Runtime is set up per thread.
var toastThread = sync.OnceValue(func() chan<- func() {
	work := make(chan func())
	go func() {
		runtime.LockOSThread()
		for do := range work {
			do()
		}
	}()
	return work
})

func (*Notifier) send(notification Notification) error {
	// Wine has no toasts, and asking it for one makes the process crash when it exits.
	if windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil {
		return errors.ErrUnsupported
	}
	document, err := notification.ToastXML()
	if err != nil {
		return err
	}
	result := make(chan error)
	toastThread() <- func() { result <- wintoast.Push(appID, document) }
	return <-result
}

func locations() []string {
	return []string{`HKEY_CURRENT_USER\` + identityKey, `HKEY_CURRENT_USER\` + schemeKey}
}

func register(program, iconPath string) error {
	return errors.Join(
		setValue(identityKey, "DisplayName", appName),
		setValue(identityKey, "IconUri", iconPath),
		setValue(schemeKey, "", "URL:"+appName),
		setValue(schemeKey, "URL Protocol", ""),
		// Any web page can follow such a link: after "--", nothing in it is taken for an option.
		setValue(schemeKey+`\shell\open\command`, "", `"`+program+`" open -- "%1"`),
	)
}

func setValue(path, name, value string) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, path, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return key.SetStringValue(name, value)
}

func unregister() error { return errors.Join(deleteTree(identityKey), deleteTree(schemeKey)) }

func deleteTree(path string) error {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.ENUMERATE_SUB_KEYS)
	if errors.Is(err, registry.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	children, err := key.ReadSubKeyNames(0)
	_ = key.Close()
	for _, child := range children {
		err = errors.Join(err, deleteTree(path+`\`+child))
	}
	return errors.Join(err, registry.DeleteKey(registry.CURRENT_USER, path))
}
