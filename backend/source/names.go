package source

import (
	"path"
	"path/filepath"
	"strings"

	"aocitray/backend/platform/lazy"
	"aocitray/backend/platform/lists"
)

var (
	foreignFolders = lists.WordSet(".git .aoci node_modules __pycache__")
	secretFolders  = lists.WordSet(".ssh .gnupg .aws .kube")

	// These cover every name that aoci calls sensitive, and a few more.
	secretFiles = lists.WordSet(`.envrc .netrc _netrc .npmrc .pypirc .pgpass pgpass.conf .my.cnf .htpasswd .git-credentials
		.dockercfg .s3cfg .dev.vars kubeconfig credentials credentials.json credential.json credentials.yml
		credentials.yaml credentials.toml credentials.xml id_rsa id_dsa id_ecdsa id_ed25519`)
	secretTypes = lists.WordSet(".env .pem .key .p8 .p12 .pfx .ppk .jks .keystore .kdbx .tfvars .tfstate .secret .secrets")

	// Docker and others keep a secret alone in such a file, with no name beside it.
	bareSecret = lazy.Regexp(`(^|[._-])(passwords?|secret|token|api[_-]?key)\.txt$`)

	copyTypes    = lists.WordSet(".bak .old .orig .backup")
	exampleTypes = lists.WordSet(".example .sample .template")
)

// WithheldByName returns Secret or Outside for a path that is never read, whatever the file holds.
func WithheldByName(file string) Reason {
	// This refuses "..", and on Windows also backslashes, drives, streams and devices.
	if _, err := filepath.Localize(file); err != nil || file == "." {
		return Outside
	}
	folders, name := path.Split(file)
	for folder := range strings.SplitSeq(folders, "/") {
		if reason := judgeFolderName(folder); reason != "" {
			return reason
		}
	}
	return judgeFileName(name)
}

func judgeFolderName(name string) Reason {
	name = strings.ToLower(name)
	switch {
	case foreignFolders[name]:
		return Outside
	case secretFolders[name]:
		return Secret
	}
	return ""
}

func judgeFileName(name string) Reason {
	name = originalName(strings.ToLower(name))
	ext := path.Ext(name)
	isEnvVariant := strings.HasPrefix(name, ".env.") || strings.HasPrefix(name, ".env-") || strings.HasPrefix(name, ".env_")
	switch {
	case name == ".git":
		return Outside
	case isEnvVariant && exampleTypes[ext]:
		return ""
	case isEnvVariant, secretFiles[name], secretTypes[ext], strings.HasPrefix(name, "secrets."):
		return Secret
	case ext == ".txt" && bareSecret().MatchString(name):
		return Secret
	}
	return ""
}

// originalName gives the name of the file that a backup copy was made from.
func originalName(name string) string {
	name = strings.TrimRight(name, "~")
	if ext := path.Ext(name); copyTypes[ext] {
		return strings.TrimSuffix(name, ext)
	}
	return name
}
