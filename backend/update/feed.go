package update

import (
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/digest"
	"aocitray/backend/platform/version"
)

// Offer is one signed entry of the feed.
type Offer struct {
	Version string `json:"version"`
	// Platform is "<GOOS>/<GOARCH>".
	Platform string `json:"platform"`
	// File is the archive's address, relative to the feed's.
	File      string `json:"file"`
	SHA256    string `json:"sha256"`
	Notes     string `json:"notes"`
	Signature []byte `json:"signature"`
}

type feed struct {
	Updates []Offer `json:"updates"`
}

// statement is what is signed: every field, so that none can be swapped for another release's.
func (o Offer) statement() []byte {
	return fmt.Appendf(nil, "aoci-tray update 1\n%q\n%q\n%q\n%q\n%q\n", o.Version, o.Platform, o.File, o.SHA256, o.Notes)
}

func (o Offer) signedBy(publicKey string) bool {
	key, err := base64.StdEncoding.DecodeString(publicKey)
	return err == nil && len(key) == ed25519.PublicKeySize && ed25519.Verify(key, o.statement(), o.Signature)
}

// NewKey makes an Ed25519 key pair, in base64. The public half is a value for PublicKey.
func NewKey() (public, private string) {
	_, key, _ := ed25519.GenerateKey(nil)
	private = base64.StdEncoding.EncodeToString(key.Seed())
	public, _ = PublicKeyOf(private)
	return public, private
}

// PublicKeyOf returns the public half of a private key.
func PublicKeyOf(private string) (string, error) {
	key, err := parseKey(private)
	if err != nil {
		return "", err
	}
	return base64.StdEncoding.EncodeToString(key[ed25519.SeedSize:]), nil
}

func parseKey(private string) (ed25519.PrivateKey, error) {
	seed, err := base64.StdEncoding.DecodeString(strings.TrimSpace(private))
	if err != nil || len(seed) != ed25519.SeedSize {
		return nil, errors.New("the signing key must be 32 bytes in base64")
	}
	return ed25519.NewKeyFromSeed(seed), nil
}

// Package is a zip or tar.gz with all our programs for one platform, at its top or one folder down.
type Package struct {
	GOOS, GOARCH, Path string
}

// WriteFeed signs the packages of a version and writes the feed to path. Publish them side by side.
func WriteFeed(path, privateKey, release, notes string, packages ...Package) error {
	key, err := parseKey(privateKey)
	if err != nil {
		return err
	}
	if !version.Valid(release) {
		return fmt.Errorf("%q is not a version such as 1.2.3", release)
	}
	var signed feed
	for _, p := range packages {
		offer := Offer{Version: release, Platform: p.GOOS + "/" + p.GOARCH, File: filepath.Base(p.Path), Notes: notes}
		offer.SHA256, err = digest.File(p.Path)
		if err != nil {
			return err
		}
		offer.Signature = ed25519.Sign(key, offer.statement())
		signed.Updates = append(signed.Updates, offer)
	}
	data, err := json.MarshalIndent(signed, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(path, append(data, '\n'), 0o644)
}
