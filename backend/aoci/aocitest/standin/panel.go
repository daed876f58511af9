package main

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"aocitray/backend/platform/proc"
)

const panelFile = ".aoci/panel.json"

type panel struct {
	URL string `json:"url"`
	PID int    `json:"pid"`
}

// ui runs the panel for as long as its record is there, so none outlives a test's folders.
func ui(c call) (any, error) {
	var running panel
	_ = c.load(panelFile, &running)
	switch {
	case c.on("stop"):
		return object{"stopped": os.Remove(c.path(panelFile)) == nil, "pid": running.PID}, nil
	case !c.on("detach"):
		return nil, c.servePanel()
	case running.PID != 0:
		return object{"url": running.URL, "pid": running.PID, "detached": true, "reused": true}, nil
	}
	child := proc.Command(os.Args[0], "--repo", c.root, "ui", "--json")
	out, err := child.StdoutPipe()
	if err == nil {
		err = child.Start()
	}
	if err != nil {
		return nil, err
	}
	answer := object{"pid": child.Process.Pid, "detached": true, "reused": false}
	return answer, json.NewDecoder(out).Decode(&answer)
}

func (r repo) servePanel() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	token := digest(rand.Text())
	self := panel{fmt.Sprintf("http://%s/#access_token=%s", listener.Addr(), token), os.Getpid()}
	if err := r.save(panelFile, self); err != nil {
		return err
	}
	page := func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, "<!doctype html><title>Stand-in panel</title>")
	}
	go http.Serve(listener, http.HandlerFunc(page)) //nolint:errcheck // It serves until the process ends.
	show(object{"url": self.URL, "repositories": []string{r.root}})
	for strings.Contains(r.text(panelFile), token) {
		time.Sleep(50 * time.Millisecond)
	}
	return nil
}
