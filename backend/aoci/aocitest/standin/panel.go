package main

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"aocitray/backend/platform/proc"
)

const panelFile = ".aoci/panel.json"

// panel runs a web page for as long as its record is there, so none outlives a test's folders.
func panel() any {
	if flag("stop") == "true" {
		return object{"stopped": os.Remove(inRepo(panelFile)) == nil}
	}
	if flag("detach") != "true" {
		servePanel()
		return nil
	}
	answer := object{"reused": has(panelFile)}
	if !has(panelFile) {
		must(proc.Command(os.Args[0], "--repo", flag("repo"), "ui").Start())
	}
	for !has(panelFile) {
		time.Sleep(10 * time.Millisecond)
	}
	load(panelFile, &answer)
	return answer
}

func servePanel() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	page := func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "This stands in for aoci's panel.") }
	go http.Serve(listener, http.HandlerFunc(page)) //nolint:errcheck // It serves until the process ends.
	save(panelFile, object{"url": fmt.Sprintf("http://%s/#access_token=%s", listener.Addr(), rand.Text())})
	for has(panelFile) {
		time.Sleep(50 * time.Millisecond)
	}
}
