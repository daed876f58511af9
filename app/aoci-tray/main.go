// Command aoci-tray is the resident tray program, the MCP gateway and the command line.
package main

import (
	"os"

	"aocitray/app/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:]))
}
