// Package releasetest is a release server on loopback, for tests and for the demo.
package releasetest

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"aocitray/backend/release"
)

// Server serves releases as GitHub does. Its URL is a value for AOCI_TRAY_RELEASES, or for a mirror.
type Server struct {
	*httptest.Server

	mu       sync.Mutex
	files    map[string][]byte
	versions []string
	requests []string
	faults   map[string]Fault
}

// Start starts an empty server. Close it when done.
func Start() *Server {
	s := &Server{files: map[string][]byte{}, faults: map[string]Fault{}}
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

// T is the part of testing.TB that New needs.
type T interface {
	Cleanup(func())
	Setenv(key, value string)
	Fatal(args ...any)
}

// New starts a server for one test, makes it the trusted origin, and publishes the executable as that
// version. Call it after machinetest.Isolate.
func New(t T, version, executable string) *Server {
	s := Start()
	t.Cleanup(s.Close)
	t.Setenv("AOCI_TRAY_RELEASES", s.URL)
	if err := s.Add(version, executable); err != nil {
		t.Fatal(err)
	}
	return s
}

// Close also ends the answers that are being held back.
func (s *Server) Close() {
	s.CloseClientConnections()
	s.Server.Close()
}

// Add publishes an executable as a version of aoci for this processor: for Windows if it is a Windows
// program, else for this system. To be installed it must report that version.
func (s *Server) Add(version, executable string) error {
	program, err := os.ReadFile(executable)
	if err != nil {
		return err
	}
	goos, name := runtime.GOOS, "aoci"
	if bytes.HasPrefix(program, []byte("MZ")) {
		goos, name = "windows", "aoci.exe"
	}
	asset := release.AssetName(version, goos, runtime.GOARCH)
	s.AddArchive(version, asset, Pack(asset,
		Entry{Name: "LICENSE", Data: []byte("A test release. It holds no licence text.\n")},
		Entry{Name: "README.md", Data: []byte("A test release.\n")},
		Entry{Name: "assets/logo.jpg", Data: []byte("not a picture")},
		Entry{Name: name, Data: program},
	))
	return nil
}

// AddArchive publishes any bytes as an asset, with their line in SHA256SUMS after that of an SBOM.
func (s *Server) AddArchive(version, name string, data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files[Path(version, name)] = data
	var sums []byte
	for file, content := range s.files {
		if asset := path.Base(file); file == Path(version, asset) && asset != Sums {
			sums = fmt.Appendf(sums, "%x  %s.sbom.json\n%x  %s\n", sha256.Sum256([]byte(asset)), asset, sha256.Sum256(content), asset)
		}
	}
	s.files[Path(version, Sums)] = sums
	if !slices.Contains(s.versions, version) {
		s.versions = append(s.versions, version)
	}
}

// Sums is the name of a release's checksum file.
const Sums = "SHA256SUMS"

// Path is where a release's file is served.
func Path(version, name string) string { return "/download/v" + version + "/" + name }

// Put serves data at a path, and changes no checksum.
func (s *Server) Put(path string, data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files[path] = data
}

// File returns what is served at a path.
func (s *Server) File(path string) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.files[path]
}

// Requests lists the paths asked for so far, each followed by its Range header if it had one.
func (s *Server) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Misbehave answers every path that contains part with a fault. A nil fault ends that.
func (s *Server) Misbehave(part string, fault Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults[part] = fault
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.requests = append(s.requests, strings.TrimSpace(r.URL.Path+" "+r.Header.Get("Range")))
	data, answer := s.content(r.URL.Path), Fault(Behave)
	for part, fault := range s.faults {
		if fault != nil && strings.Contains(r.URL.Path, part) {
			answer = fault
		}
	}
	s.mu.Unlock()
	answer(w, r, data)
}

func (s *Server) content(path string) (data []byte) {
	switch path {
	case "/releases.json":
		list := []map[string]any{}
		for _, version := range s.versions {
			list = append(list, map[string]any{
				"tag_name": "v" + version, "prerelease": true, "body": "Notes on " + version + ".", "published_at": time.Now(),
			})
		}
		data, _ = json.Marshal(list)
	case "/releases.atom":
		data = []byte(`<?xml version="1.0" encoding="UTF-8"?><feed xmlns="http://www.w3.org/2005/Atom">`)
		for _, version := range s.versions {
			data = fmt.Appendf(data, `<entry><link rel="alternate" type="text/html" href="%s/tag/v%s"/></entry>`, s.URL, version)
		}
		data = append(data, "</feed>"...)
	default:
		data = s.files[path]
	}
	return data
}
