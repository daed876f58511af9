package mask

import (
	"regexp"
	"strings"

	"aocitray/backend/platform/lazy"
)

// shape is a credential that needs no name. The pattern's group is the secret.
type shape struct {
	starts  []string
	pattern func() *regexp.Regexp
	// inWord allows a letter just before the start.
	inWord bool
	// random is set where ordinary words could have the shape too, as the style sk-chasingDotsBounce has.
	random bool
}

var shapes = []shape{
	{starts: []string{"AKIA", "ASIA", "LTAI", "AKID"}, pattern: lazy.Regexp(`^(A[KS]IA[A-Z\d]{16}\b|(?:LTAI|AKID)[A-Za-z\d]{12,})`)},
	{
		starts:  []string{"gh", "github_pat_", "glpat-", "npm_", "xox", "sk_live_", "rk_live_", "AIza"},
		pattern: lazy.Regexp(`^((?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_live_|AIza)[\w-]{20,}|npm_[A-Za-z\d]{30,})`),
	},
	{starts: []string{"sk-"}, pattern: lazy.Regexp(`^(sk-[\w-]*[A-Za-z\d]{16}[\w-]*)`), random: true},
	{starts: []string{"eyJ"}, pattern: lazy.Regexp(`^(eyJ[\w-]{10,}(?:\.[\w.-]{20,}|[\w.-]*$))`)},
	{starts: []string{"Bearer "}, pattern: lazy.Regexp(`^Bearer ([A-Za-z_.-]*\d[\w.~+/=-]{12,})`)},
	{starts: []string{"hooks.slack.com/"}, pattern: lazy.Regexp(`^hooks\.slack\.com/services/([\w/]{20,})`)},
	{starts: []string{"://"}, pattern: lazy.Regexp(`^://[^\s/:"'\x60]*:([^\s/"'\x60]+)@`), inWord: true},
	{starts: []string{"mysql"}, pattern: lazy.Regexp(`^mysql(?:dump|admin)? (?:[^\n]* )?-p["']?([^\s"']+)`)},
	{starts: []string{"curl "}, pattern: lazy.Regexp(`^curl (?:[^\n]* )?(?:-u|--user) ["']?[^\s:]+:([^\s"']+)`)},
	{starts: []string{"sshpass "}, pattern: lazy.Regexp(`^sshpass -p ?["']?([^\s"']+)`)},
	{starts: []string{"redis-cli "}, pattern: lazy.Regexp(`^redis-cli (?:[^\n;|&]* )?(?:-a|--pass) ["']?([^\s"']+)`)},
	{starts: []string{"docker login "}, pattern: lazy.Regexp(`^docker login (?:[^\n;|&]* )?-p ["']?([^\s"']+)`)},
	// A login given as two arguments: NetworkCredential("admin", "…").
	{
		starts:  []string{"Credential(", "Credentials(", "BasicAuth(", "DigestAuth(", "UserPassword(", "PasswordAuthentication(", "auth=("},
		pattern: lazy.Regexp(`^[\w=]+\(\s*(?:"[^"\n]*"|'[^'\n]*'|[\w.]+),\s*["']([^"'\n]+)["']`),
		inWord:  true,
	},
}

// goLogin is the login before "@tcp(" in an address for Go's MySQL driver.
var goLogin = lazy.Regexp(`[\w.-]:([^\s"'\x60]+)$`)

func (m *masker) knownShapes() []span {
	var secrets []span
	for _, s := range shapes {
		done := 0
		for _, offset := range offsetsOf(m.text, s.starts...) {
			if offset < done || !s.inWord && m.isInsideWord(offset) {
				continue
			}
			window := m.ahead(offset)
			match := s.pattern().FindStringSubmatchIndex(window)
			if match == nil {
				continue
			}
			secret := span{offset + match[2], offset + match[3]}
			if match[3] == len(window) {
				secret.to = m.word(secret.to, "\"'`").to // It goes on beyond the window.
			}
			isWords := s.random && plainWords().MatchString(m.at(secret))
			if !isWords && !reference().MatchString(m.at(secret)) {
				secrets = append(secrets, secret)
			}
			done = secret.to
		}
	}
	for _, offset := range offsetsOf(m.text, "@tcp(") {
		const reach = 100
		from := max(offset-reach, 0)
		match := goLogin().FindStringSubmatchIndex(m.text[from:offset])
		if match != nil && !reference().MatchString(m.text[from+match[2]:offset]) {
			secrets = append(secrets, span{from + match[2], offset})
		}
	}
	return secrets
}

func (m *masker) isInsideWord(offset int) bool {
	afterEscape := offset > 1 && m.text[offset-2] == '\\' // As in "\nsk-…".
	return offset > 0 && isAlnum(m.text[offset-1]) && !afterEscape
}

var (
	secretKind = lazy.Regexp(`(?m)^kind: *["']?Secret["']?[ \t]*$`)
	secretData = lazy.Regexp(`(?m)^(?:data|stringData):[ \t]*$`)
	dataKey    = lazy.Regexp(`^\s+[\w."'-]+:\s`)
)

// kubernetesData finds the values of a Kubernetes Secret, whatever their names.
func (m *masker) kubernetesData() []span {
	if m.syntax == code || !strings.Contains(m.text, "\nkind:") && !strings.HasPrefix(m.text, "kind:") {
		return nil
	}
	var secrets []span
	start := 0
	for document := range strings.SplitAfterSeq(m.text, "\n---") {
		if secretKind().MatchString(document) {
			for _, header := range secretData().FindAllStringIndex(document, -1) {
				secrets = append(secrets, m.valuesIn(m.blockBelow(start+header[0], start+header[1]))...)
			}
		}
		start += len(document)
	}
	return secrets
}

func (m *masker) valuesIn(block span) []span {
	var values []span
	start := block.from
	for line := range strings.Lines(m.at(block)) {
		if !reference().MatchString(line) {
			values = append(values, span{start + len(dataKey().FindString(line)), start + len(line)})
		}
		start += len(line)
	}
	return values
}

var privateKeyBody = lazy.Regexp(`^PRIVATE KEY(?: BLOCK)?-----(?:[\s"'+,#*/]|\\[rn]|[\w-]+: [^\n]*\n)*[A-Za-z0-9+/]{40}`)

// HoldsPrivateKey reports whether the text has a private key in it, and not only the line that begins one.
func HoldsPrivateKey(text string) bool {
	const reach = 600
	for _, offset := range offsetsOf(text, "PRIVATE KEY-----", "PRIVATE KEY BLOCK-----") {
		if privateKeyBody().MatchString(text[offset:min(offset+reach, len(text))]) {
			return true
		}
	}
	return strings.HasPrefix(text, "PuTTY-User-Key-File-")
}
