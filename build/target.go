package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"aocitray/backend/buildinfo"
)

// target is a system to build the programs for, and how.
type target struct {
	os, arch string
	version  string
	// stamps holds "package.Variable=value" settings for the linker.
	stamps []string
	// headless builds, on Linux, only aoci-tray and without its icon.
	headless bool
	// release leaves the builder's folder names out of the programs.
	release bool
}

func host() target { return parseTarget(runtime.GOOS + "/" + runtime.GOARCH) }

func parseTarget(platform string) target {
	system, arch, _ := strings.Cut(platform, "/")
	return target{os: system, arch: arch, version: buildinfo.Version}
}

func (t target) exe(name string) string {
	if t.os == "windows" {
		return name + ".exe"
	}
	return name
}

// console names the program that a shell waits for.
func (t target) console() string {
	if t.os == "windows" {
		return "aoci-tray-cli.exe"
	}
	return "aoci-tray"
}

func (t target) build(dir string) error {
	if err := t.buildResident(dir); err != nil || t.headless {
		return err
	}
	return t.program(".", filepath.Join(dir, t.exe("aoci-tray-window")), windowTags)
}

// Without the last tag, Wails would download WebView2 by itself.
const windowTags = "desktop,production,webkit2_41,wv2runtime.error"

func (t target) buildResident(dir string) error {
	resident := filepath.Join(dir, t.exe("aoci-tray"))
	if err := t.program("./app/aoci-tray", resident, ""); err != nil || t.os != "windows" {
		return err
	}
	return consoleCopy(resident, filepath.Join(dir, t.console()))
}

func (t target) program(pkg, path, tags string) error {
	flags, cgo := "-s -w", "0"
	for _, stamp := range append([]string{"aocitray/backend/buildinfo.Version=" + t.version}, t.stamps...) {
		flags += " -X '" + stamp + "'"
	}
	if t.os == "windows" {
		flags += " -H windowsgui"
	} else if !t.headless {
		cgo = "1"
	}
	args := []string{"build", "-tags", tags, "-ldflags", flags, "-o", path}
	if t.release {
		args = append(args, "-trimpath")
	}
	// The go tool would take last time's program, resources and all, for up to date.
	_ = os.Remove(path)
	if err := run(withEnv(command("go", append(args, pkg)...), "GOOS="+t.os, "GOARCH="+t.arch, "CGO_ENABLED="+cgo)); err != nil || t.os != "windows" {
		return err
	}
	return addResources(path, t.version)
}
