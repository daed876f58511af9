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

// home is the folder of our programs. The journal lies with them, so it serves every data folder.
type home string

func ownHome() home { return home(self.Dir()) }

// programs names our files, the resident last: it is the one that everything else starts.
func programs() []string {
	return slices.Compact([]string{filepath.Base(self.Window()), filepath.Base(self.Console()), filepath.Base(self.Resident())})
}

func (h home) path(name string) string { return filepath.Join(string(h), name) }

func (h home) journalPath() string { return h.path(".aoci-tray-update.json") }

func (h home) lockPath() string { return h.path(".aoci-tray-update.lock") }

// journal is the last update. Its files are named without their folder, which a person may move.
type journal struct {
	From  string      `json:"from"`
	To    string      `json:"to"`
	Files []swap.File `json:"files,omitempty"`
	Done  bool        `json:"done"`
	// Resident is the time of the new resident's file, by which a later installer's work is told from ours.
	Resident time.Time `json:"resident,omitzero"`
}

func (h home) read() (j journal, found bool) {
	data, err := atomicfile.Read(h.journalPath())
	return j, err == nil && json.Unmarshal(data, &j) == nil
}

func (h home) write(j journal) error {
	data, err := json.Marshal(j)
	if err != nil {
		return err
	}
	return atomicfile.Write(h.journalPath(), data, 0o644)
}

func (h home) residentTime() time.Time {
	info, err := os.Stat(h.path(filepath.Base(self.Resident())))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// version is that of the programs on disk, which is newer than ours when we have run since before an update.
func (h home) version() string {
	if j, _ := h.read(); j.Done && version.Compare(j.To, buildinfo.Version) > 0 && j.Resident.Equal(h.residentTime()) {
		return j.To
	}
	return buildinfo.Version
}

// Recover completes or undoes an update that a crash cut short, and clears away old programs.
// Each of our programs calls it as it starts. Where no update was ever begun it costs one stat.
func Recover() error { return ownHome().recover() }

func (h home) recover() error {
	if !paths.Exists(h.lockPath()) {
		return nil
	}
	unlock, err := filelock.Try(h.lockPath())
	if unlock == nil {
		return err // With no error, the update is still under way, and we may be its test start.
	}
	defer unlock()
	return h.settle()
}

func (h home) settle() error {
	j, found := h.read()
	switch {
	case !found || j.Done:
		h.sweep()
		return nil
	case buildinfo.Version != j.From && buildinfo.Version != j.To:
		// An installer has been here since, and going on would mix its programs with the journal's.
		return h.abandon()
	}
	return h.finish(j)
}

// replace puts the programs in the folder source in place of ours.
func (h home) replace(ctx context.Context, source, to string) (err error) {
	defer func() {
		if fault.Code(err) == "access_denied" && errors.Is(err, fs.ErrPermission) {
			err = fault.Wrap(err, "update_folder_refused", "path", string(h))
		}
	}()
	for _, name := range programs() {
		if !paths.Exists(filepath.Join(source, name)) {
			return fault.New("archive_no_program", "name", name)
		}
	}
	if err := home(source).starts(ctx, to); err != nil {
		return err
	}
	unlock, err := filelock.Lock(ctx, h.lockPath())
	if err != nil {
		return err
	}
	defer unlock()
	if err := h.settle(); err != nil || h.version() == to {
		return err
	}
	j := journal{From: h.version(), To: to}
	if j.Files, err = h.stage(source); err == nil {
		err = h.write(j)
	}
	if err != nil {
		h.sweep()
		return err
	}
	return h.finish(j)
}

func (h home) stage(source string) (files []swap.File, err error) {
	for _, name := range programs() {
		hash, err := digest.File(filepath.Join(source, name))
		if err != nil {
			return nil, err
		}
		file, err := swap.Stage(filepath.Join(source, name), hash, h.path(name))
		if err != nil {
			return nil, err
		}
		files = append(files, relocate(file, ""))
	}
	return files, nil
}

func relocate(file swap.File, h home) swap.File {
	file.Target = h.path(filepath.Base(file.Target))
	if file.Aside != "" {
		file.Aside = h.path(filepath.Base(file.Aside))
	}
	return file
}

// finish completes a journalled update or, failing that, undoes it.
func (h home) finish(j journal) error {
	h.recoverAtLogin(true)
	err := h.complete(j)
	if err == nil {
		h.recoverAtLogin(false)
		h.listAs(j.To)
		h.sweep()
		return nil
	}
	for _, file := range slices.Backward(j.Files) {
		if undoErr := relocate(file, h).Undo(); undoErr != nil {
			return errors.Join(err, undoErr)
		}
	}
	return errors.Join(err, h.abandon())
}

func (h home) complete(j journal) error {
	for _, file := range j.Files {
		if err := relocate(file, h).Commit(); err != nil {
			return err
		}
	}
	if err := h.starts(context.Background(), j.To); err != nil {
		return err
	}
	return h.write(journal{From: j.From, To: j.To, Done: true, Resident: h.residentTime()})
}

func (h home) abandon() error {
	if err := atomicfile.Remove(h.journalPath()); err != nil {
		return err
	}
	h.recoverAtLogin(false)
	h.sweep()
	return nil
}

func (h home) sweep() {
	for _, name := range programs() {
		swap.Sweep(h.path(name))
	}
}

// starts proves that the resident in this folder runs, and is that version.
func (h home) starts(ctx context.Context, want string) error {
	limited, cancel := context.WithTimeout(ctx, startPatience)
	defer cancel()
	result, err := proc.Run(limited, proc.Spec{Path: h.path(filepath.Base(self.Resident())), Args: []string{"--version"}})
	if err == nil && !slices.Contains(strings.Fields(string(result.Stdout)), want) {
		err = fmt.Errorf("exit %d: %.200s %.200s", result.Exit, result.Stdout, result.Stderr)
	}
	if err != nil && ctx.Err() == nil {
		return fault.Wrap(err, "update_wont_start", "version", want)
	}
	return err
}
