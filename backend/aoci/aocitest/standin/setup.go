package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	agentsBegin = "<!-- aoci:begin -->"
	agentsBlock = agentsBegin + "\nAsk aoci_rules before you start, and aoci_maintain before you finish.\n<!-- aoci:end -->\n"
)

func volumeLine(id, file, format, depends string) string {
	return fmt.Sprintf("#Volume: id=%s kind=%[1]s path=%s format=%s depends=%s state=enabled\n", id, file, format, depends)
}

func initialise(c call, settings config) (any, error) {
	locale := c.flag("locale")
	if locale != "en-US" && locale != "zh-CN" || c.has(rootFile) && locale != settings.Locale {
		return nil, refuse(3, "config", "cannot use the locale %q here", locale)
	}
	settings.Locale = locale
	settings.Scope.Version = "managed-scope-policy/v2"
	if err := c.vetTracked(settings); err != nil {
		return nil, err
	}
	files := map[string]string{
		".aoci/.gitignore": "*\n!.gitignore\n!baseline.json\n!database-baseline.json\n!config.json\n!curation.json\n",
	}
	switch {
	case c.has(rootFile):
	case c.has(configFile) && !since(secondLine): // A configuration from before init selects the Legacy layout.
		files[rootFile] = "#Project: " + filepath.Base(c.root) + "\n"
		files[".gitattributes"] = "* text=auto eol=lf\n"
	default:
		files[rootFile] = fmt.Sprintf("%s\n#Format-Version: cognition-volumes/v1\n#Locale: %s\n#Project: %s\n", rootMark, locale, filepath.Base(c.root)) +
			volumeLine("meta", metaFile, "meta-v1", "-") + volumeLine("code", codeFile, "object-fras-v2", "meta")
		files[metaFile], files[codeFile] = metaText, codeMark
		files[".gitattributes"] = "* text=auto eol=lf\n"
	}
	var err error
	if !c.has(rootFile) {
		err = c.save(configFile, settings)
	}
	for name, content := range files {
		if !c.has(name) {
			err = errors.Join(err, c.write(name, content))
		}
	}
	return "set up " + c.root, errors.Join(err, c.addAgentsBlock())
}

// vetTracked fails without Git. Old releases also fail if Git tracks anything but a plain file,
// or a secret or build output.
func (r repo) vetTracked(settings config) error {
	if !r.has(".git") || r.has(rootFile) {
		return nil
	}
	tracked, err := r.git("ls-files", "-z")
	if err != nil {
		return refuse(3, "config", "%v", err)
	}
	if since(mended) {
		return nil
	}
	unsafe := slices.DeleteFunc(tracked, func(name string) bool {
		info, err := os.Lstat(r.path(name))
		return err == nil && info.Mode().IsRegular() && !settings.unsafe(name)
	})
	if len(unsafe) > 0 {
		const code = "managed_scope_auto_authorization_blocked"
		return refuse(3, code, "%s: %s", code, strings.Join(unsafe, ", "))
	}
	return nil
}

func (r repo) addAgentsBlock() error {
	old, err := os.ReadFile(r.path("AGENTS.md"))
	if err != nil {
		return r.write("AGENTS.md", agentsBlock)
	}
	if strings.Contains(string(old), agentsBegin) {
		return nil
	}
	backup := "AGENTS.md.backup." + time.Now().Format("20060102_150405")
	if since(secondLine) {
		backup = ".aoci/backups/" + backup
	}
	return errors.Join(r.write(backup, string(old)), r.write("AGENTS.md", string(old)+"\n"+agentsBlock))
}

func scan(c call, settings config) (any, error) {
	if !c.has(rootFile) || c.has(baselineFile) {
		return nil, refuse(3, "config", "scan works once, after init")
	}
	rules, _ := c.git("check-ignore", "--verbose", rootFile, metaFile, codeFile)
	if c.has(".git") && len(rules) > 0 {
		return nil, refuse(3, "formal_cognition_assets_git_ignored", "ignored: %s", strings.Join(strings.Fields(rules[0]), " "))
	}
	files, err := c.inventory(settings)
	if err != nil {
		return nil, refuse(3, "config", "%v", err)
	}
	base := baseline{Version: 1, Files: files}
	base.Scope.Policy = settings.policyIdentity()
	return object{"fingerprint_count": len(files)}, c.save(baselineFile, base)
}
