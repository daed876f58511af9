// Package release finds, downloads, verifies, installs and rolls back the aoci program.
package release

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"sync"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/platform/digest"
	"aocitray/backend/store"
)

// Pinned is the version of aoci that we install by default. A build can set it with -X.
var Pinned = "0.1.0-rc21"

// A file can change and keep its size and time, so a hash is believed only this long.
const hashLifetime = time.Minute

// Vouch says where the trust in a program comes from. Its label is the catalogue key "vouch.<vouch>".
type Vouch string

// The sources of trust.
const (
	// VouchVerified is a match with the official checksum.
	VouchVerified Vouch = "verified"
	// VouchSupplied is a match with a checksum that the person gave us.
	VouchSupplied Vouch = "supplied"
	// VouchAdopted is a copy that the person already had, and told us to use.
	VouchAdopted Vouch = "adopted"
)

// Installed is the record of an aoci program.
type Installed struct {
	aoci.Program
	Vouch Vouch     `json:"vouch"`
	At    time.Time `json:"at"`
	// FailedStep names the step of the trial that it failed, if it was installed anyway.
	FailedStep string `json:"failed_step,omitempty"`
}

// kept is an earlier program. Its bytes are in File, which is its own path unless we moved it aside.
type kept struct {
	Installed
	File string `json:"file"`
}

type record struct {
	Current  *Installed `json:"current,omitempty"`
	Previous *kept      `json:"previous,omitempty"`
	// Stamp is the current program's file as it was when it was recorded.
	Stamp   stamp    `json:"stamp"`
	Pending *journal `json:"pending,omitempty"`
}

type stamp struct {
	Size     int64 `json:"size"`
	Modified int64 `json:"modified"`
}

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

// Manager looks after the aoci of one data folder. Any number of processes may have one.
type Manager struct {
	// Stall is how long a server may send nothing. Zero means 30 seconds.
	Stall time.Duration

	store   *store.Store
	record  *store.Doc[record]
	listing *store.Doc[listing]

	mu     sync.Mutex
	hashed struct {
		file   fs.FileInfo
		sha256 string
		at     time.Time
	}
}

// New returns the manager of a data folder. It touches neither disk nor network.
func New(s *store.Store) *Manager {
	return &Manager{
		store:   s,
		record:  store.NewDoc[record](s, "aoci.json", nil),
		listing: store.NewDoc[listing](s, "releases.json", nil),
	}
}

// Recorded is the program in our record, or zero. It is for showing and naming, not for running.
func (m *Manager) Recorded() aoci.Program {
	if r, _ := m.record.Read(); r.Current != nil {
		return r.Current.Program
	}
	return aoci.Program{}
}

// Program returns the recorded aoci if its file still has the recorded hash, and otherwise the fault
// aoci_not_installed, aoci_missing or aoci_replaced. It first settles a switch that a crash cut short.
func (m *Manager) Program(ctx context.Context) (aoci.Program, error) {
	r, err := m.record.Read()
	if err != nil {
		return aoci.Program{}, err
	}
	if r.Pending == nil {
		if program, err := m.intact(r, false); err == nil || r.Current == nil {
			return program, err
		}
	}
	// What looks wrong may be another process in mid-switch, so look again once that is over.
	var program aoci.Program
	err = m.settled(ctx, func(r record) (err error) {
		program, err = m.intact(r, false)
		return err
	})
	return program, err
}

// intact compares the current program's file with its record. A glance takes an unchanged size and time for enough.
func (m *Manager) intact(r record, glance bool) (aoci.Program, error) {
	if r.Current == nil {
		return aoci.Program{}, fault.New("aoci_not_installed")
	}
	program := r.Current.Program
	info, err := os.Stat(program.Path)
	var sha256 string
	if err == nil {
		if glance && stampOf(info) == r.Stamp && !m.knownToDiffer(info, program.SHA256) {
			return program, nil
		}
		sha256, err = m.hash(program.Path, info, glance)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return aoci.Program{}, fault.New("aoci_missing", "path", program.Path)
	case err != nil:
		return aoci.Program{}, fault.Wrap(err, "aoci_missing", "path", program.Path)
	case sha256 != program.SHA256:
		return aoci.Program{}, fault.New("aoci_replaced", "path", program.Path)
	}
	return program, nil
}

func (m *Manager) knownToDiffer(info fs.FileInfo, sha256 string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.remembers(info) && m.hashed.sha256 != sha256
}

func (m *Manager) remembers(info fs.FileInfo) bool {
	return os.SameFile(m.hashed.file, info) && stampOf(m.hashed.file) == stampOf(info)
}

func (m *Manager) hash(path string, info fs.FileInfo, anyAge bool) (string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.remembers(info) || !anyAge && time.Since(m.hashed.at) > hashLifetime {
		sha256, err := digest.File(path)
		if err != nil {
			return "", err
		}
		m.hashed.file, m.hashed.sha256, m.hashed.at = info, sha256, time.Now()
	}
	return m.hashed.sha256, nil
}
