package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
)

const maxInstallerSize = 10_000_000

// writeInstaller makes the installer of the programs and licences in dir.
func writeInstaller(path, dir, number string) error {
	iconFile, err := writeIconFile()
	if err != nil {
		return err
	}
	defer os.Remove(iconFile)
	// Windows wants a version of numbers only.
	numeric, _, _ := strings.Cut(number, "-")
	args := []string{
		"-V2", "-WX", "-INPUTCHARSET", "UTF8",
		"-DVERSION=" + number, "-DNUMERIC_VERSION=" + numeric,
		"-DSOURCE=" + absolute(dir), "-DICON=" + iconFile, "-DOUTPUT=" + absolute(path),
	}
	if signing() {
		args = append(args, "-DSIGN")
	}
	if err := run(command("makensis", append(args, "build/installer.nsi")...)); err != nil {
		return err
	}
	if err := sign([]string{path}); err != nil {
		return err
	}
	return checkInstallerSize(path)
}

// writeIconFile saves our icon in a temporary file, and returns its path.
func writeIconFile() (string, error) {
	appIcon, err := windowsIcon()
	if err != nil {
		return "", err
	}
	file, err := os.CreateTemp("", "*.ico")
	if err != nil {
		return "", err
	}
	return file.Name(), errors.Join(appIcon.SaveICO(file), file.Close())
}

func checkInstallerSize(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.Size() > maxInstallerSize {
		return fmt.Errorf("%s has %d bytes, and may have %d", path, info.Size(), maxInstallerSize)
	}
	return nil
}
