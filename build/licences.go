package main

import (
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
)

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|unlicense)([.-](md|txt|mit))?$`)

// addLicences writes our licence beside the programs in dir, and those of all that is built into them.
func addLicences(dir string) error {
	ours, err := os.ReadFile("LICENSE")
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "LICENSE.txt"), ours, 0o644); err != nil {
		return err
	}
	folders, err := libraryFolders(dir)
	if err != nil {
		return err
	}
	var theirs []byte
	for _, folder := range folders {
		licences, err := licencesIn(folder)
		if err != nil {
			return err
		}
		theirs = append(theirs, licences...)
	}
	return os.WriteFile(filepath.Join(dir, "THIRD-PARTY.txt"), theirs, 0o644)
}

// licencesIn returns a library's licence files, each under a heading with the library's name.
func licencesIn(folder string) (licences []byte, err error) {
	files, _ := os.ReadDir(folder)
	for _, file := range files {
		if !licenceName.MatchString(file.Name()) {
			continue
		}
		text, err := os.ReadFile(filepath.Join(folder, file.Name()))
		if err != nil {
			return nil, err
		}
		licences = fmt.Appendf(licences, "===== %s =====\n\n%s\n\n", filepath.Base(folder), text)
	}
	return licences, nil
}

// libraryFolders lists the sources of Go itself, of the programs' modules and of the page's packages.
func libraryFolders(dir string) (folders []string, err error) {
	modules, err := modulesOfPrograms(dir)
	if err != nil {
		return nil, err
	}
	listings := []*exec.Cmd{
		command("go", "env", "GOROOT"),
		command("go", append([]string{"list", "-m", "-f", "{{.Dir}}"}, modules...)...),
		commandIn("frontend", "npm", "ls", "--omit=dev", "--all", "--parseable"),
	}
	for _, listing := range listings {
		listed, err := outputLines(listing)
		if err != nil {
			return nil, err
		}
		folders = append(folders, listed...)
	}
	slices.Sort(folders)
	return slices.Compact(folders), nil
}

// modulesOfPrograms lists the Go modules that are built into our programs in dir.
func modulesOfPrograms(dir string) (modules []string, err error) {
	programs, _ := filepath.Glob(filepath.Join(dir, "aoci-tray*"))
	for _, program := range programs {
		info, err := buildinfo.ReadFile(program)
		if err != nil {
			return nil, err
		}
		for _, module := range info.Deps {
			modules = append(modules, module.Path)
		}
	}
	return modules, nil
}
