package source

import (
	"regexp"
	"strings"
)

const secretKey = `(?:password|passwd|pwd|secret|token|(?:api|access|secret|private)[_-]?key)`

var (
	privateKey = regexp.MustCompile(`PRIVATE KEY(?: BLOCK)?-----(?:[\s"'+,#*/]|\\[rn]|[\w-]+: [^\n]*\n)*[A-Za-z0-9+/]{40}|PuTTY-User-Key-File-\d: `)
	credential = regexp.MustCompile(`()\b(?:(?:AKIA|ASIA)[A-Z0-9]{16}|(?:gh[pousr]_|github_pat_|glpat-|npm_|xox[abprs]-|sk-|[sr]k_live_|AIza)[\w-]{20,}|eyJ[\w-]{10,}\.[\w.-]{20,})`)
	urlLogin   = regexp.MustCompile(`(://[^\s/:@]*:)[^\s/@]+(@)`)
	quotedPass = regexp.MustCompile(`(?i)(` + secretKey + `["']?\s*(?::=|=>|[:=])\s*["'])[^"'\s]{6,}`)
)

func holdsPrivateKey(text string) bool {
	return (strings.Contains(text, "PRIVATE KEY") || strings.HasPrefix(text, "PuTTY")) && privateKey.MatchString(text)
}

func mask(_, text string) string {
	const hidden = "${1}•••${2}"
	text = urlLogin.ReplaceAllString(credential.ReplaceAllString(text, hidden), hidden)
	return quotedPass.ReplaceAllString(text, hidden)
}
