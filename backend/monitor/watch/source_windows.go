package watch

import (
	"errors"
	"path/filepath"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

const (
	bufferSize = 512 << 10
	// Windows gathers events between our reads, so a busy drive wakes us only this often.
	readEvery = 250 * time.Millisecond
)

// drives watches whole drives from their top. A handle on any folder would keep the person
// from renaming the folders above it; the top of a drive has none above it.
type drives struct {
	emit     func(event)
	overflow func()
	readers  sync.WaitGroup

	mu   sync.Mutex
	open map[string]windows.Handle
	// closing is signalled to end every read.
	closing windows.Handle
}

func newSource(emit func(event), overflow func()) source {
	closing, _ := windows.CreateEvent(nil, 1, 0, nil)
	return &drives{emit: emit, overflow: overflow, open: map[string]windows.Handle{}, closing: closing}
}

func (d *drives) cover(root string) error {
	top := filepath.VolumeName(root) + `\`
	d.mu.Lock()
	defer d.mu.Unlock()
	if _, watched := d.open[top]; watched {
		return nil
	}
	name, err := windows.UTF16PtrFromString(top)
	if err != nil {
		return err
	}
	// A handle would keep a removable drive from being ejected, and shares lose events.
	if windows.GetDriveType(name) != windows.DRIVE_FIXED || unpluggable(filepath.VolumeName(root)) {
		return errors.ErrUnsupported
	}
	handle, err := windows.CreateFile(name, windows.FILE_LIST_DIRECTORY,
		windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE|windows.FILE_SHARE_DELETE, nil,
		windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS|windows.FILE_FLAG_OVERLAPPED, 0)
	if err != nil {
		return err
	}
	reader, err := newReader(handle)
	if err != nil {
		_ = windows.CloseHandle(handle)
		return err
	}
	d.open[top] = handle
	d.readers.Go(func() { d.read(top, reader) })
	return nil
}

// unpluggable finds a USB hard disk, which Windows calls fixed.
func unpluggable(volume string) bool {
	const getHotplugInfo = 0x2D0C14 // IOCTL_STORAGE_GET_HOTPLUG_INFO
	name, _ := windows.UTF16PtrFromString(`\\.\` + volume)
	device, err := windows.CreateFile(name, 0, windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE, nil, windows.OPEN_EXISTING, 0, 0)
	if err != nil {
		return false
	}
	defer windows.CloseHandle(device) //nolint:errcheck // Nothing was written.
	var info struct {
		_                   uint32
		_, _, deviceHotplug byte
		_                   byte
	}
	var size uint32
	err = windows.DeviceIoControl(device, getHotplugInfo, nil, 0, (*byte)(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)), &size, nil)
	return err == nil && info.deviceHotplug != 0
}

// reader has one read outstanding on a drive.
type reader struct {
	drive      windows.Handle
	overlapped windows.Overlapped
	buffer     []byte
}

func newReader(drive windows.Handle) (*reader, error) {
	done, err := windows.CreateEvent(nil, 1, 0, nil)
	if err != nil {
		return nil, err
	}
	r := &reader{drive: drive, overlapped: windows.Overlapped{HEvent: done}, buffer: make([]byte, bufferSize)}
	if err := r.ask(); err != nil {
		_ = windows.CloseHandle(done)
		return nil, err
	}
	return r, nil
}

func (r *reader) ask() error {
	const changes = windows.FILE_NOTIFY_CHANGE_FILE_NAME | windows.FILE_NOTIFY_CHANGE_DIR_NAME | windows.FILE_NOTIFY_CHANGE_LAST_WRITE
	return windows.ReadDirectoryChanges(r.drive, &r.buffer[0], bufferSize, true, changes, nil, &r.overlapped, 0)
}

func (d *drives) read(top string, r *reader) {
	for {
		which, err := windows.WaitForMultipleObjects([]windows.Handle{d.closing, r.overlapped.HEvent}, false, windows.INFINITE)
		closing := err != nil || which == windows.WAIT_OBJECT_0
		if closing {
			_ = windows.CancelIoEx(r.drive, &r.overlapped)
		}
		var size uint32
		err = windows.GetOverlappedResult(r.drive, &r.overlapped, &size, true)
		if closing {
			break
		}
		if err != nil || size == 0 {
			d.overflow()
		} else {
			d.report(top, r.buffer[:size])
		}
		time.Sleep(readEvery)
		if r.ask() != nil {
			break
		}
	}
	d.mu.Lock()
	delete(d.open, top)
	d.mu.Unlock()
	_ = windows.CloseHandle(r.drive)
	_ = windows.CloseHandle(r.overlapped.HEvent)
	d.overflow() // The trees cover the drive again, or fall back to polling.
}

func (d *drives) report(top string, records []byte) {
	for {
		record := (*windows.FileNotifyInformation)(unsafe.Pointer(&records[0]))
		name := windows.UTF16ToString(unsafe.Slice(&record.FileName, record.FileNameLength/2))
		created := record.Action == windows.FILE_ACTION_ADDED || record.Action == windows.FILE_ACTION_RENAMED_NEW_NAME
		d.emit(event{path: top + name, created: created, modified: record.Action == windows.FILE_ACTION_MODIFIED})
		if record.NextEntryOffset == 0 {
			return
		}
		records = records[record.NextEntryOffset:]
	}
}

func (*drives) needsFolders() bool { return false }

func (*drives) addFolder(string) error { return nil }

func (*drives) drop(string, func(string) bool) {}

func (d *drives) close() {
	_ = windows.SetEvent(d.closing)
	d.readers.Wait()
	_ = windows.CloseHandle(d.closing)
}
