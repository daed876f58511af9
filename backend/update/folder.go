package update

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"aocitray/backend/buildinfo"
	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/digest"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/platform/paths"
	"aocitray/backend/platform/proc"
	"aocitray/backend/platform/self"
	"aocitray/backend/platform/version"
	"aocitray/backend/swap"
)

// An antivirus program can hold up the first start of a new program for a long time.
const startPatience = 2 * time.Minute

// programFolder is the folder of our programs. The journal lies with them, so it serves every data folder.
type programFolder string

func ownFolder() programFolder { return programFolder(self.Dir()) }

// programs names our files, the resident last: it is the one that everything else starts.
func programs() []string {
	return slices.Compact([]string{filepath.Base(self.Window()), filepath.Base(self.Console()), filepath.Base(self.Resident())})
}

func (f programFolder) path(name string) string { return filepath.Join(string(f), name) }

func (f programFolder) journalPath() string { return f.path(".aoci-tray-update.json") }

func (f programFolder) lockPath() string { return f.path(".aoci-tray-update.lock") }

// journal is the last update. Its files are named without their folder, which a person may move.
type journal struct {
	From  string             `json:"from"`
	To    string             `json:"to"`
	Files []swap.Replacement `json:"files,omitempty"`
	Done  bool               `json:"done"`
	// Resident is the time of the new resident's file, by which a later installer's work is told from ours.
	Resident time.Time `json:"resident,omitzero"`
}

func (f programFolder) read() (j journal, found bool) {
	data, err := atomicfile.Read(f.journalPath())
	return j, err == nil && json.Unmarshal(data, &j) == nil
}

func (f programFolder) write(j journal) error {
	data, err := json.Marshal(j)
	if err != nil {
		return err
	}
	return atomicfile.Write(f.journalPath(), data, 0o644)
}

func (f programFolder) residentTime() time.Time {
	info, err := os.Stat(f.path(filepath.Base(self.Resident())))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// version is that of the programs on disk, which is newer than ours when we have run since before an update.
func (f programFolder) version() string {
	j, _ := f.read()
	if j.Done && version.Compare(j.To, buildinfo.Version) > 0 && j.Resident.Equal(f.residentTime()) {
		return j.To
	}
	return buildinfo.Version
}

// Recover completes or undoes an update that a crash cut short, and clears away old programs.
// Each of our programs calls it as it starts. Where no update was ever begun it costs one stat.
func Recover() error { return ownFolder().recover() }

func (f programFolder) recover() error {
	if !paths.Exists(f.lockPath()) {
		return nil
	}
	unlock, err := filelock.Try(f.lockPath())
	if unlock == nil {
		return err // With no error, the update is still under way, and we may be its test start.
	}
	defer unlock()
	return f.finishInterrupted()
}

// finishInterrupted deals with what the last update left. The caller holds the lock.
func (f programFolder) finishInterrupted() error {
	j, found := f.read()
	switch {
	case !found || j.Done:
		f.sweep()
		return nil
	case buildinfo.Version != j.From && buildinfo.Version != j.To:
		// An installer has been here since, and going on would mix its programs with the journal's.
		return f.abandon()
	}
	return f.finish(j)
}

// replace puts the programs in the folder source in place of ours.
func (f programFolder) replace(ctx context.Context, source, to string) (err error) {
	defer func() {
		if fault.Code(err) == fault.AccessDenied && errors.Is(err, fs.ErrPermission) {
			err = fault.Wrap(err, "update_folder_refused", "path", string(f))
		}
	}()
	for _, name := range programs() {
		if !paths.Exists(filepath.Join(source, name)) {
			return fault.New("archive_no_program", "name", name)
		}
	}
	if err := programFolder(source).confirmStarts(ctx, to); err != nil {
		return err
	}
	unlock, err := filelock.Lock(ctx, f.lockPath())
	if err != nil {
		return err
	}
	defer unlock()
	if err := f.finishInterrupted(); err != nil {
		return err
	}
	if f.version() == to { // Another process has done it meanwhile.
		return nil
	}
	j := journal{From: f.version(), To: to}
	j.Files, err = f.stage(source)
	if err == nil {
		err = f.write(j)
	}
	if err != nil {
		f.sweep()
		return err
	}
	return f.finish(j)
}

func (f programFolder) stage(source string) (files []swap.Replacement, err error) {
	for _, name := range programs() {
		hash, err := digest.File(filepath.Join(source, name))
		if err != nil {
			return nil, err
		}
		file, err := swap.Stage(filepath.Join(source, name), hash, f.path(name))
		if err != nil {
			return nil, err
		}
		files = append(files, relocate(file, ""))
	}
	return files, nil
}

// relocate names a file within a folder. With "" it gives the bare names that the journal keeps.
func relocate(file swap.Replacement, f programFolder) swap.Replacement {
	file.Target = f.path(filepath.Base(file.Target))
	if file.Aside != "" {
		file.Aside = f.path(filepath.Base(file.Aside))
	}
	return file
}

// finish completes a journalled update or, failing that, undoes it.
func (f programFolder) finish(j journal) error {
	f.recoverAtLogin(true)
	err := f.complete(j)
	if err == nil {
		f.recoverAtLogin(false)
		f.listAs(j.To)
		f.sweep()
		return nil
	}
	for _, file := range slices.Backward(j.Files) {
		if undoErr := relocate(file, f).Undo(); undoErr != nil {
			return errors.Join(err, undoErr)
		}
	}
	return errors.Join(err, f.abandon())
}

func (f programFolder) complete(j journal) error {
	for _, file := range j.Files {
		if err := relocate(file, f).Commit(); err != nil {
			return err
		}
	}
	if err := f.confirmStarts(context.Background(), j.To); err != nil {
		return err
	}
	return f.write(journal{From: j.From, To: j.To, Done: true, Resident: f.residentTime()})
}

// abandon forgets the journal, and leaves the programs as they are.
func (f programFolder) abandon() error {
	if err := atomicfile.Remove(f.journalPath()); err != nil {
		return err
	}
	f.recoverAtLogin(false)
	f.sweep()
	return nil
}

func (f programFolder) sweep() {
	for _, name := range programs() {
		swap.Sweep(f.path(name))
	}
}

// confirmStarts proves that the resident in this folder runs, and is that version.
func (f programFolder) confirmStarts(ctx context.Context, want string) error {
	limited, cancel := context.WithTimeout(ctx, startPatience)
	defer cancel()
	result, err := proc.Run(limited, proc.Spec{Path: f.path(filepath.Base(self.Resident())), Args: []string{"--version"}})
	if err == nil && !slices.Contains(strings.Fields(string(result.Stdout)), want) {
		err = fmt.Errorf("exit %d: %.200s %.200s", result.Exit, result.Stdout, result.Stderr)
	}
	if err != nil && ctx.Err() == nil {
		return fault.Wrap(err, "update_wont_start", "version", want)
	}
	return err
}
