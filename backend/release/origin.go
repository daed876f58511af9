package release

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"runtime"
	"strings"

	"aocitray/backend/download"
	"aocitray/backend/fault"
	"aocitray/backend/platform/lazy"
	"aocitray/backend/platform/urltext"
	"aocitray/backend/secrets"
)

const (
	repository     = "https://github.com/aoci-spec/aoci-code"
	officialOrigin = repository + "/releases"
	officialAPI    = "https://api.github.com/repos/aoci-spec/aoci-code/releases?per_page=20"
	sumsName       = "SHA256SUMS"
)

var archiveName = lazy.Regexp(`^aoci_([^_]+)_([a-z]+)_([a-z0-9]+)\.(?:zip|tar\.gz)$`)

// Links are the two files of a release, for fetching on another computer.
type Links struct {
	Archive string `json:"archive"`
	Sums    string `json:"sums"`
}

// AssetName is what a release calls its archive for a system and processor, in Go's words for them.
func AssetName(version, goos, goarch string) string {
	ending := "tar.gz"
	if goos == "windows" {
		ending = "zip"
	}
	return fmt.Sprintf("aoci_%s_%s_%s.%s", version, goos, goarch, ending)
}

func ownAsset(version string) string { return AssetName(version, runtime.GOOS, processor()) }

// origin is the only server whose word on a hash counts.
func origin() string {
	return cmp.Or(strings.TrimRight(os.Getenv("AOCI_TRAY_RELEASES"), "/"), officialOrigin)
}

func fileURL(base, version, name string) string { return base + "/download/v" + version + "/" + name }

func linksOf(version string) Links {
	return Links{Archive: fileURL(origin(), version, ownAsset(version)), Sums: fileURL(origin(), version, sumsName)}
}

// listURLs are the list of releases, and the feed that has no rate limit.
func listURLs() (api, feed string) {
	if origin() == officialOrigin {
		return officialAPI, officialOrigin + ".atom"
	}
	return origin() + "/releases.json", origin() + "/releases.atom"
}

// ParseMirror reads a mirror as people write it. Plain HTTP will do, as no hash comes from it.
// Its error leaves the text out, which may hold a password.
func ParseMirror(text string) (*url.URL, error) {
	text = strings.TrimRight(strings.TrimSpace(text), "/")
	address, valid := urltext.Parse(text, "https")
	if !valid || address.Scheme != "https" && address.Scheme != "http" {
		return nil, fault.New("mirror_invalid")
	}
	return address, nil
}

// archiveURLs lists where to try. A mirror either has the origin's layout, or takes the whole address after its own.
func (m *Manager) archiveURLs(version string) ([]string, error) {
	official := linksOf(version).Archive
	settings, err := m.store.Settings.Read()
	if err != nil || strings.TrimSpace(settings.Network.Mirror) == "" {
		return []string{official}, err
	}
	address, err := ParseMirror(settings.Network.Mirror)
	if err != nil {
		return nil, err
	}
	mirror := secrets.MirrorSetting.Complete(m.store, address)
	return []string{fileURL(mirror, version, ownAsset(version)), mirror + "/" + official, official}, nil
}

func (m *Manager) client() download.Client {
	return download.Client{Proxy: secrets.Proxy(m.store), Stall: m.Stall}
}
