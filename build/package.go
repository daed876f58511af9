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
	updateKeyVariable  = "AOCI_TRAY_UPDATE_KEY"
	updateFeedVariable = "AOCI_TRAY_UPDATE_FEED"
)

// packaging holds the options of the package task.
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

// writeTo replaces the contents of dist with the packages, their update feed and their sums.
func (p *packaging) writeTo(dist string) error {
	p.version = strings.TrimPrefix(p.version, "v")
	if !version.Valid(p.version) {
		return fmt.Errorf("%q is not a version such as 1.2.3", p.version)
	}
	if !installed("makensis") {
		return errors.New("the installer needs makensis: install NSIS 3.08 or later")
	}
	stamps, err := p.stamps()
	if err != nil {
		return err
	}
	if err := os.RemoveAll(dist); err != nil {
		return err
	}
	if err := os.MkdirAll(dist, 0o755); err != nil {
		return err
	}
	var archives []update.Package
	for _, t := range packagedTargets() {
		t.version = p.version
		t.stamps = stamps
		t.release = true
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

func packagedTargets() []target {
	targets := []target{parseTarget("windows/amd64"), parseTarget("windows/arm64")}
	if runtime.GOOS != "linux" || !hasToolkit() {
		say("leaving out the Linux archive: it needs Linux and %s", toolkitPackages)
		return targets
	}
	return append(targets, host())
}

// stamps returns what the linker builds in: aoci's checksums, and where updates come from.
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
	if err != nil {
		return nil, err
	}
	return append(stamps, "aocitray/backend/update.FeedURL="+feed, "aocitray/backend/update.PublicKey="+public), nil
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
	if err := addLicences(dir); err != nil {
		return "", err
	}
	programs, _ := filepath.Glob(filepath.Join(dir, "*.exe"))
	if err := sign(programs); err != nil {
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
