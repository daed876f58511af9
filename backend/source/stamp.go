package source

import (
	"os"
	"time"
)

// A stamp is a number that changes when a file does. All but these two are odd.
const (
	// Unsettled is the stamp of a file that changed while it was being looked at, or so shortly
	// before that a second edit could fall within the same tick of the disk's clock.
	Unsettled = 0
	absent    = 2
)

type fileInfo struct {
	folder  bool
	size    int64
	changed time.Time
}

// stamp describes a file that was looked at between from and until.
func (f fileInfo) stamp(from, until time.Time) uint64 {
	tick := 20 * time.Millisecond
	if f.changed.Nanosecond()%int(10*time.Millisecond) == 0 {
		tick = 2 * time.Second // FAT.
	}
	if f.changed.After(from.Add(-tick)) && f.changed.Before(until.Add(tick)) {
		return Unsettled
	}
	return (uint64(f.changed.UnixNano())*0x9e3779b97f4a7c15+uint64(f.size))<<1 | 1
}

// StampOf returns the stamp of a file whose content was, or is about to be, read at from.
func StampOf(file string, from time.Time) uint64 {
	info, err := os.Stat(file)
	if err != nil || info.IsDir() {
		return absent
	}
	return fileInfo{size: info.Size(), changed: info.ModTime()}.stamp(from, time.Now())
}
