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
		tick = 2 * time.Second // A time this round is from a disk with a coarse clock, such as FAT.
	}
	if f.changed.After(from.Add(-tick)) && f.changed.Before(until.Add(tick)) {
		return Unsettled
	}
	// The factor scatters the times, so that a change of time and a change of size do not cancel out.
	const scatter = 0x9e3779b97f4a7c15
	return (uint64(f.changed.UnixNano())*scatter+uint64(f.size))<<1 | 1
}

// StampOf returns the stamp of a file whose content was, or is about to be, read at from.
func StampOf(file string, from time.Time) uint64 {
	info, err := os.Stat(file)
	if err != nil || info.IsDir() {
		return absent
	}
	return fileInfo{size: info.Size(), changed: info.ModTime()}.stamp(from, time.Now())
}
