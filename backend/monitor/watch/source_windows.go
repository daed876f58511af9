package watch

import (
	"errors"
	"sync"
)

// drives watches whole drives from their top. A handle on any folder would keep the person
// from renaming the folders above it; the top of a drive has none above it.
// A drive is open only while a repository on it is covered.
type drives struct {
	emit    func(event)
	readers sync.WaitGroup

	// mu is never held during a call to a drive, which may hang.
	mu    sync.Mutex
	byTop map[string]*drive
}

func newSource(emit func(event)) source {
	return &drives{emit: emit, byTop: map[string]*drive{}}
}

func (s *drives) cover(root string) (release func(), err error) {
	top, err := topOf(root)
	if err != nil {
		return nil, err
	}
	if !staysAttached(top) {
		return nil, errors.ErrUnsupported
	}
	d := s.join(top, root)
	<-d.opened
	if d.openErr != nil {
		s.leave(d, root)
		return nil, d.openErr
	}
	return func() { s.leave(d, root) }, nil
}

// join adds a repository to its drive. The first one starts the drive's reader.
func (s *drives) join(top, root string) *drive {
	s.mu.Lock()
	defer s.mu.Unlock()
	d := s.byTop[top]
	if d == nil {
		d = newDrive(top)
		s.byTop[top] = d
		s.readers.Go(func() { s.read(d) })
	}
	d.covers.add(root)
	return d
}

// leave undoes join. The last repository to leave ends the reader, which closes the drive.
func (s *drives) leave(d *drive, root string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if d.covers.remove(root) {
		s.forget(d)
		d.stop()
	}
}

// forget makes the next cover open the drive afresh. The caller holds mu.
func (s *drives) forget(d *drive) {
	if s.byTop[d.top] == d {
		delete(s.byTop, d.top)
	}
}

func (s *drives) read(d *drive) {
	d.read(s.emit)
	s.mu.Lock()
	s.forget(d)
	s.mu.Unlock()
	// If the drive has failed, its repositories now cover it again, or fall back to polling.
	d.covers.reportLoss(s.emit)
}

func (*drives) needsFolders() bool { return false }

func (*drives) addFolder(string) error { return nil }

func (*drives) dropFolders(string, func(string) bool) {}

// close expects that every cover has been released.
func (s *drives) close() { s.readers.Wait() }
