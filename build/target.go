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
	// headless leaves out the window.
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

// build writes all the programs into dir.
func (t target) build(dir string) error {
	if err := t.buildResident(dir); err != nil {
		return err
	}
	if t.headless {
		return nil
	}
	return t.buildProgram(".", filepath.Join(dir, t.exe("aoci-tray-window")), windowTags)
}

// Without the last tag, Wails would download WebView2 by itself.
const windowTags = "desktop,production,webkit2_41,wv2runtime.error"

// buildResident writes aoci-tray and, for Windows, its twin for consoles.
func (t target) buildResident(dir string) error {
	resident := filepath.Join(dir, t.exe("aoci-tray"))
	if err := t.buildProgram("./app/aoci-tray", resident, ""); err != nil {
		return err
	}
	if t.os != "windows" {
		return nil
	}
	return consoleCopy(resident, filepath.Join(dir, t.console()))
}

func (t target) buildProgram(pkg, path, tags string) error {
	args := []string{"build", "-tags", tags, "-ldflags", t.linkerFlags(), "-o", path}
	if t.release {
		args = append(args, "-trimpath")
	}
	// Only Linux's window needs C.
	cgo := "0"
	if t.os != "windows" && tags == windowTags {
		cgo = "1"
	}
	// If last time's program were there, the go tool would keep it, and it would get its resources twice.
	_ = os.Remove(path)
	build := command("go", append(args, pkg)...)
	if err := run(withEnv(build, "GOOS="+t.os, "GOARCH="+t.arch, "CGO_ENABLED="+cgo)); err != nil {
		return err
	}
	if t.os != "windows" {
		return nil
	}
	return addResources(path, t.version)
}

func (t target) linkerFlags() string {
	flags := "-s -w -X 'aocitray/backend/buildinfo.Version=" + t.version + "'"
	for _, stamp := range t.stamps {
		flags += " -X '" + stamp + "'"
	}
	if t.os == "windows" {
		flags += " -H windowsgui"
	}
	return flags
}
