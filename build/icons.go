package main

import (
	"os/exec"
	"path/filepath"
	"strings"
)

func renderIcons() error {
	render := func(source, size, picture string) *exec.Cmd {
		return command("rsvg-convert", "--width", size, "--height", size, "--output", picture, source)
	}
	commands := []*exec.Cmd{
		render("build/icons/app.svg", "256", "backend/platform/icon/app.png"),
		render("build/icons/app.svg", "256", "build/appicon.png"), // Where the Wails CLI looks.
	}
	sources, err := filepath.Glob("build/icons/tray-*.svg")
	if err != nil {
		return err
	}
	for _, source := range sources {
		name := strings.NewReplacer("tray-", "", ".svg", ".png").Replace(filepath.Base(source))
		// 96 divides evenly into the 16, 24, 32 and 48 pixels that taskbars use.
		commands = append(commands, render(source, "96", "app/tray/icons/"+name))
	}
	return run(commands...)
}
