// Command gitrelay is git.exe under Wine. It has the test's own Git do the work: see Wine.LendGit.
package main

import (
	"bytes"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"os"
)

func main() {
	dir, _ := os.Getwd()
	stdin, _ := io.ReadAll(os.Stdin)
	call, _ := json.Marshal(map[string]any{"Args": os.Args[1:], "Dir": dir, "Env": os.Environ(), "Stdin": stdin})
	answer, err := http.Post(os.Getenv("GIT_RELAY"), "application/json", bytes.NewReader(call))
	if err != nil {
		log.Fatal(err)
	}
	var result struct {
		Stdout, Stderr []byte
		Exit           int
	}
	if err := json.NewDecoder(answer.Body).Decode(&result); err != nil {
		log.Fatal(err)
	}
	_, _ = os.Stdout.Write(result.Stdout)
	_, _ = os.Stderr.Write(result.Stderr)
	os.Exit(result.Exit)
}
