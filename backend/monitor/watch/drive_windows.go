package watch

import (
	"context"
	"errors"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

const (
	bufferSize = 512 << 10
	// Windows gathers events between our reads, so a busy drive wakes us only this often.
	readEvery = 250 * time.Millisecond
)

// drive reads the changes on one drive.
type drive struct {
	top    string
	covers covers
	// opened is closed once changes are being gathered, or openErr says why they are not.
	opened  chan struct{}
	openErr error
	ctx     context.Context
	stop    context.CancelFunc

	handle windows.Handle
	// Windows writes to these two while a read is outstanding.
	overlapped windows.Overlapped
	buffer     []byte
}

func newDrive(top string) *drive {
	ctx, stop := context.WithCancel(context.Background())
	return &drive{top: top, opened: make(chan struct{}), ctx: ctx, stop: stop}
}

// read reports the drive's changes until it is stopped or fails.
func (d *drive) read(emit func(event)) {
	d.openErr = d.open()
	close(d.opened)
	if d.openErr != nil {
		return
	}
	defer d.close()
	for {
		size, err := d.await()
		if d.ctx.Err() != nil {
			return
		}
		if err != nil || size == 0 { // No records means that more happened than the buffer holds.
			d.covers.reportLoss(emit)
		} else {
			d.report(d.buffer[:size], emit)
		}
		sleep(d.ctx, readEvery)
		if d.ask() != nil {
			return
		}
	}
}

// open opens the drive's top, and asks for the first changes.
func (d *drive) open() (err error) {
	const everySharing = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	d.handle, err = windows.CreateFile(windows.StringToUTF16Ptr(d.top), windows.FILE_LIST_DIRECTORY, everySharing, nil,
		windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS|windows.FILE_FLAG_OVERLAPPED, 0)
	if err != nil {
		return err
	}
	d.overlapped.HEvent, err = windows.CreateEvent(nil, 1, 0, nil)
	if err != nil {
		return errors.Join(err, windows.CloseHandle(d.handle))
	}
	d.buffer = make([]byte, bufferSize)
	if err := d.ask(); err != nil {
		d.close()
		return err
	}
	return nil
}

func (d *drive) close() {
	_ = windows.CloseHandle(d.handle)
	_ = windows.CloseHandle(d.overlapped.HEvent)
}

// ask starts a read, which await must see to its end.
func (d *drive) ask() error {
	const changes = windows.FILE_NOTIFY_CHANGE_FILE_NAME | windows.FILE_NOTIFY_CHANGE_DIR_NAME | windows.FILE_NOTIFY_CHANGE_LAST_WRITE
	return windows.ReadDirectoryChanges(d.handle, &d.buffer[0], bufferSize, true, changes, nil, &d.overlapped, 0)
}

// await waits for the outstanding read, which stop cancels, and returns how much of the buffer it filled.
func (d *drive) await() (size uint32, err error) {
	cancelled := make(chan struct{})
	callOff := context.AfterFunc(d.ctx, func() {
		defer close(cancelled)
		_ = windows.CancelIoEx(d.handle, &d.overlapped)
	})
	err = windows.GetOverlappedResult(d.handle, &d.overlapped, &size, true)
	if !callOff() {
		<-cancelled // The handle must stay open until then.
	}
	return size, err
}

// report turns a chain of FILE_NOTIFY_INFORMATION records into events.
func (d *drive) report(records []byte, emit func(event)) {
	for {
		record := (*windows.FileNotifyInformation)(unsafe.Pointer(&records[0]))
		name := windows.UTF16ToString(unsafe.Slice(&record.FileName, record.FileNameLength/2))
		emit(event{
			path:     d.top + name,
			created:  record.Action == windows.FILE_ACTION_ADDED || record.Action == windows.FILE_ACTION_RENAMED_NEW_NAME,
			modified: record.Action == windows.FILE_ACTION_MODIFIED,
		})
		if record.NextEntryOffset == 0 {
			return
		}
		records = records[record.NextEntryOffset:]
	}
}
