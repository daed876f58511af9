package search

import (
	"bytes"
	"io"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"aocitray/backend/aoci"
)

const maxFileSize = 1 << 20

type set map[string]bool

func setOf(words string) set {
	s := set{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}

var (
	closedFolders = setOf(".git .aoci .ssh .gnupg .aws .kube node_modules __pycache__")
	secretNames   = setOf(`.envrc .netrc _netrc .npmrc .pypirc .pgpass pgpass.conf .my.cnf .htpasswd .git-credentials .dockercfg
		.s3cfg .dev.vars kubeconfig credentials credentials.json credential.json credentials.yml credentials.yaml credentials.toml
		credentials.xml id_rsa id_dsa id_ecdsa id_ed25519`)
	secretTypes = setOf(".env .pem .key .p8 .p12 .pfx .ppk .jks .keystore .kdbx .tfvars .tfstate .secret .secrets")
	opaqueTypes = setOf(`.png .jpg .jpeg .gif .webp .ico .svg .pdf .zip .gz .jar .woff .woff2 .ttf .mp3 .mp4 .wasm
		.exe .dll .so .dylib .o .obj .a .class .pyc .db .sqlite .map .log .swp`)
	copyTypes    = setOf(".bak .old .orig .backup")
	exampleTypes = setOf(".example .sample .template")

	privateKey = regexp.MustCompile(`PRIVATE KEY(?: BLOCK)?-----(?:[\s"'+,#*/]|\\[rn]|[\w-]+: [^\n]*\n)*[A-Za-z0-9+/]{40}|PuTTY-User-Key-File-\d: `)
	// The first group of each is kept and the rest is hidden.
	credential = regexp.MustCompile(`()\b(?:(?:AKIA|ASIA)[A-Z0-9]{16}|(?:gh[pousr]_|github_pat_|glpat-|npm_|xox[abprs]-|sk-|[sr]k_live_|AIza)[\w-]{20,}|eyJ[\w-]{10,}\.[\w.-]{20,})`)
	urlLogin   = regexp.MustCompile(`(://[^\s/:@]*:)[^\s/@]+(@)`)
	quotedPass = regexp.MustCompile(`(?i)(` + secretKey + `["']?\s*(?::=|=>|[:=])\s*["'])[^"'\s]{6,}`)
	barePass   = regexp.MustCompile(`(?i)(` + secretKey + `\s*[:=>]\s*)[^"'\s$<{][^\s<]*`)
)

const secretKey = `(?:password|passwd|pwd|secret|token|(?:api|access|secret|private)[_-]?key)`

// admits tells from its name alone whether a file may be read. It refuses every name that
// aoci calls sensitive, and a few more.
func admits(file string) bool {
	name := strings.TrimRight(strings.ToLower(path.Base(file)), "~")
	if copyTypes[path.Ext(name)] {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	ext := path.Ext(name)
	if strings.HasPrefix(name, ".env.") || strings.HasPrefix(name, ".env-") || strings.HasPrefix(name, ".env_") {
		return exampleTypes[ext]
	}
	return !secretNames[name] && !secretTypes[ext] && !strings.HasPrefix(name, "secrets.") && !opaqueTypes[ext] && name != ".git"
}

// isAociIndex names the files whose lines are credited to the files that they describe.
func isAociIndex(file string) bool {
	return slices.Contains([]string{aoci.RootFile, aoci.MetaFile, aoci.CodeFile}, file)
}

// readText returns a file's text, or nil for a link, or a file that is too large, binary or holds a private key.
func readText(root *os.Root, file string, limit int64) ([]byte, error) {
	info, err := root.Lstat(file)
	if err != nil || info.Mode().Type()&^os.ModeIrregular != 0 || info.Size() > limit {
		return nil, err
	}
	opened, err := root.Open(file)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	raw := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := raw.ReadFrom(io.LimitReader(opened, limit)); err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw.Bytes())
	if err != nil || bytes.IndexByte(text, 0) >= 0 || holdsPrivateKey(text) {
		return nil, err
	}
	return text, nil
}

func holdsPrivateKey(text []byte) bool {
	return (bytes.Contains(text, []byte("PRIVATE KEY")) || bytes.HasPrefix(text, []byte("PuTTY"))) && privateKey.Match(text)
}

// redact hides what looks like a password or token in a line that is about to be shown.
func redact(line string, k kind) string {
	const hidden = "${1}•••${2}"
	line = urlLogin.ReplaceAllString(credential.ReplaceAllString(line, hidden), hidden)
	line = quotedPass.ReplaceAllString(line, hidden)
	if k != source && k != test {
		line = barePass.ReplaceAllString(line, hidden)
	}
	return line
}
