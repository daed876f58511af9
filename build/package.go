package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"aocitray/backend/platform/digest"
	"aocitray/backend/platform/version"
	"aocitray/backend/release"
	"aocitray/backend/update"
)

const (
	distDir            = "build/dist"
	maxInstallerSize   = 10_000_000
	updateKeyVariable  = "AOCI_TRAY_UPDATE_KEY"
	updateFeedVariable = "AOCI_TRAY_UPDATE_FEED"
)

type packaging struct {
	version, notes string
	pinSums        bool
}

func (p *packaging) run() error {
	if err := frontend("build"); err != nil {
		return err
	}
	return p.writeTo(distDir)
}

func (p *packaging) writeTo(dist string) error {
	if p.version = strings.TrimPrefix(p.version, "v"); !version.Valid(p.version) {
		return fmt.Errorf("%q is not a version such as 1.2.3", p.version)
	}
	if !installed("makensis") {
		return errors.New("the installer needs makensis: install NSIS 3.08 or later")
	}
	stamps, err := p.stamps()
	if err != nil {
		return err
	}
	if err := errors.Join(os.RemoveAll(dist), os.MkdirAll(dist, 0o755)); err != nil {
		return err
	}
	targets := []target{parseTarget("windows/amd64"), parseTarget("windows/arm64")}
	if runtime.GOOS == "linux" && hasToolkit() {
		targets = append(targets, host())
	} else {
		say("leaving out the Linux archive: it needs Linux and %s", toolkitPackages)
	}
	var archives []update.Package
	for _, t := range targets {
		t.version, t.stamps, t.release = p.version, stamps, true
		archive, err := t.pack(dist)
		if err != nil {
			return err
		}
		archives = append(archives, update.Package{GOOS: t.os, GOARCH: t.arch, Path: archive})
	}
	if key := os.Getenv(updateKeyVariable); key != "" {
		if err := update.WriteFeed(filepath.Join(dist, "updates.json"), key, p.version, p.notes, archives...); err != nil {
			return err
		}
	}
	return writeSums(dist)
}

func (p *packaging) stamps() (stamps []string, err error) {
	if p.pinSums {
		table, err := release.FetchPinnedSums(context.Background())
		if err != nil {
			return nil, err
		}
		stamps = append(stamps, "aocitray/backend/release.PinnedSums="+table)
	}
	feed, key := os.Getenv(updateFeedVariable), os.Getenv(updateKeyVariable)
	if (feed == "") != (key == "") {
		return nil, fmt.Errorf("set both %s and %s, or neither", updateFeedVariable, updateKeyVariable)
	}
	if key == "" {
		return stamps, nil
	}
	public, err := update.PublicKeyOf(key)
	return append(stamps, "aocitray/backend/update.FeedURL="+feed, "aocitray/backend/update.PublicKey="+public), err
}

// pack writes the target's portable archive, whose path it returns, and its installer if it has one.
func (t target) pack(dist string) (archive string, err error) {
	name := fmt.Sprintf("aoci-tray_%s_%s_%s", t.version, t.os, t.arch)
	say("packing %s", name)
	stage, err := os.MkdirTemp("", "package")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(stage)
	dir := filepath.Join(stage, "aoci-tray")
	if err := t.build(dir); err != nil {
		return "", err
	}
	programs, _ := filepath.Glob(filepath.Join(dir, "*.exe"))
	if err := errors.Join(addLicences(dir), sign(programs)); err != nil {
		return "", err
	}
	if t.os != "windows" {
		archive = filepath.Join(dist, name+".tar.gz")
		return archive, writeTarball(archive, stage)
	}
	if t.arch == "amd64" {
		if err := writeInstaller(filepath.Join(dist, name+"_setup.exe"), dir, t.version); err != nil {
			return "", err
		}
	}
	archive = filepath.Join(dist, name+".zip")
	return archive, writeZip(archive, stage)
}

// writeInstaller makes the installer of the programs and licences in dir.
func writeInstaller(path, dir, number string) error {
	iconFile, err := os.CreateTemp("", "*.ico")
	if err != nil {
		return err
	}
	defer os.Remove(iconFile.Name())
	appIcon, err := windowsIcon()
	if err != nil {
		return err
	}
	if err := errors.Join(appIcon.SaveICO(iconFile), iconFile.Close()); err != nil {
		return err
	}
	numeric, _, _ := strings.Cut(number, "-")
	args := []string{"-V2", "-WX", "-INPUTCHARSET", "UTF8", "-DVERSION=" + number, "-DNUMERIC_VERSION=" + numeric,
		"-DSOURCE=" + absolute(dir), "-DICON=" + iconFile.Name(), "-DOUTPUT=" + absolute(path)}
	if signing() {
		args = append(args, "-DSIGN")
	}
	if err := run(command("makensis", append(args, "build/installer.nsi")...)); err != nil {
		return err
	}
	if err := sign([]string{path}); err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err == nil && info.Size() > maxInstallerSize {
		err = fmt.Errorf("%s has %d bytes, and may have %d", path, info.Size(), maxInstallerSize)
	}
	return err
}

func writeSums(dir string) error {
	files, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var sums []byte
	for _, file := range files {
		hash, err := digest.File(filepath.Join(dir, file.Name()))
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%s  %s\n", hash, file.Name())
	}
	fmt.Print(string(sums))
	return os.WriteFile(filepath.Join(dir, "SHA256SUMS"), sums, 0o644)
}
