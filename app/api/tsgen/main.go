// Command tsgen writes the window's TypeScript types from the operations of package api.
// Run it from the top of the checkout.
package main

import (
	"log"
	"os"
	"path/filepath"
)

const output = "frontend/src/api/types.gen.ts"

func main() {
	if err := os.MkdirAll(filepath.Dir(output), 0o755); err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(output, []byte(generate(".")), 0o644); err != nil {
		log.Fatal(err)
	}
}
