package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func writeZip(path, dir string) error {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	if err := errors.Join(archive.AddFS(os.DirFS(dir)), archive.Close()); err != nil {
		return err
	}
	return os.WriteFile(path, packed.Bytes(), 0o644)
}

func writeTarball(path, dir string) error {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	if err := errors.Join(archive.AddFS(os.DirFS(dir)), archive.Close(), zipped.Close()); err != nil {
		return err
	}
	return os.WriteFile(path, packed.Bytes(), 0o644)
}

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|unlicense)([.-](md|txt|mit))?$`)

// addLicences writes our licence beside the programs in dir, and those of all that is built into them.
func addLicences(dir string) error {
	ours, err := os.ReadFile("LICENSE")
	if err != nil {
		return err
	}
	folders, err := libraryFolders(dir)
	if err != nil {
		return err
	}
	var theirs []byte
	for _, folder := range folders {
		files, _ := os.ReadDir(folder)
		for _, file := range files {
			if !licenceName.MatchString(file.Name()) {
				continue
			}
			text, err := os.ReadFile(filepath.Join(folder, file.Name()))
			if err != nil {
				return err
			}
			theirs = fmt.Appendf(theirs, "===== %s =====\n\n%s\n\n", filepath.Base(folder), text)
		}
	}
	return errors.Join(os.WriteFile(filepath.Join(dir, "LICENSE.txt"), ours, 0o644), os.WriteFile(filepath.Join(dir, "THIRD-PARTY.txt"), theirs, 0o644))
}

// libraryFolders lists the sources of Go itself, of the programs' modules and of the page's packages.
func libraryFolders(dir string) (folders []string, err error) {
	programs, _ := filepath.Glob(filepath.Join(dir, "aoci-tray*"))
	modules := []string{"list", "-m", "-f", "{{.Dir}}"}
	for _, program := range programs {
		info, err := buildinfo.ReadFile(program)
		if err != nil {
			return nil, err
		}
		for _, module := range info.Deps {
			modules = append(modules, module.Path)
		}
	}
	for _, list := range []*exec.Cmd{
		command("go", "env", "GOROOT"), command("go", modules...), commandIn("frontend", "npm", "ls", "--omit=dev", "--all", "--parseable"),
	} {
		list.Stdout = nil
		listed, err := list.Output()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", list, err)
		}
		for line := range strings.Lines(string(listed)) {
			folders = append(folders, strings.TrimSpace(line))
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders), nil
}
