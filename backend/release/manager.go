// Package release finds, downloads, verifies, installs and rolls back the aoci program.
//
// The record, aoci.json, names the one program that may run, with its hash. Program hands it out
// only while the file still has that hash. An install goes in four steps:
//
//  1. Obtain an archive, and a hash for it (obtain.go). The archive may come from any mirror. The
//     hash comes only from our build, from the person, or from aoci's own releases.
//  2. Unpack it, and try the program on a throw-away project (trial.go).
//  3. Place it: note what we are about to change, and copy it beside its target (place.go).
//  4. Switch: write a journal into the record, swap the files, and ask the new program for its
//     version (switch.go). After a crash, whoever comes next completes the journal or undoes it.
//
// There are two locks. The install lock is held through all four steps, which can take minutes.
// The switch lock is held for the last two, and is the only one that a user of aoci waits for.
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
var Pinned = "0.1.0-rc23"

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
		record:  store.NewDoc[record](s, store.AociFile, nil),
		listing: store.NewDoc[listing](s, store.ReleasesFile, nil),
	}
}

// Recorded is the program in our record, or zero. It is for showing and naming, not for running.
func (m *Manager) Recorded() aoci.Program {
	r, _ := m.record.Read()
	if r.Current == nil {
		return aoci.Program{}
	}
	return r.Current.Program
}

// Program returns the recorded aoci if its file still has the recorded hash, and otherwise the fault
// aoci_not_installed, aoci_missing or aoci_replaced. It first finishes a switch that a crash cut short.
func (m *Manager) Program(ctx context.Context) (aoci.Program, error) {
	r, err := m.record.Read()
	if err != nil {
		return aoci.Program{}, err
	}
	if r.Pending == nil {
		program, err := m.verify(r, toRun)
		if err == nil || r.Current == nil {
			return program, err
		}
	}
	// What looks wrong may be another process in mid-switch, so look again once that is over.
	var program aoci.Program
	err = m.withSwitchLock(ctx, func(r record) (err error) {
		program, err = m.verify(r, toRun)
		return err
	})
	return program, err
}

// purpose says how sure verify must be.
type purpose int

const (
	// toShow takes an unchanged size and time for enough.
	toShow purpose = iota
	// toRun wants a recent hash.
	toRun
)

// verify compares the current program's file with its record.
func (m *Manager) verify(r record, purpose purpose) (aoci.Program, error) {
	if r.Current == nil {
		return aoci.Program{}, fault.New(fault.AociNotInstalled)
	}
	program := r.Current.Program
	info, err := os.Stat(program.Path)
	if err != nil {
		return aoci.Program{}, missing(program, err)
	}
	if purpose == toShow && stampOf(info) == r.Stamp && !m.knownToDiffer(info, program.SHA256) {
		return program, nil
	}
	sha256, err := m.hash(program.Path, info, purpose)
	if err != nil {
		return aoci.Program{}, missing(program, err)
	}
	if sha256 != program.SHA256 {
		return aoci.Program{}, fault.New(fault.AociReplaced, "path", program.Path)
	}
	return program, nil
}

// missing gives the cause as a detail only when it says more than "not there".
func missing(program aoci.Program, cause error) error {
	if errors.Is(cause, fs.ErrNotExist) {
		cause = nil
	}
	return fault.Wrap(cause, fault.AociMissing, "path", program.Path)
}

func (m *Manager) knownToDiffer(info fs.FileInfo, sha256 string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.remembers(info) && m.hashed.sha256 != sha256
}

// remembers reports whether the last hash was of this file as it is now. The caller holds mu.
func (m *Manager) remembers(info fs.FileInfo) bool {
	return os.SameFile(m.hashed.file, info) && stampOf(m.hashed.file) == stampOf(info)
}

func (m *Manager) hash(path string, info fs.FileInfo, purpose purpose) (string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	tooOld := purpose == toRun && time.Since(m.hashed.at) > hashLifetime
	if tooOld || !m.remembers(info) {
		sha256, err := digest.File(path)
		if err != nil {
			return "", err
		}
		m.hashed.file = info
		m.hashed.sha256 = sha256
		m.hashed.at = time.Now()
	}
	return m.hashed.sha256, nil
}
