package main

import (
	"cmp"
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
	metaText    = "#AOCI-META-VOLUME: 1\n#Object-Kinds: code=file database=table\n"
	codeMark    = "#AOCI-CODE-VOLUME: 1\n"
)

func init() {
	commands["init"] = configured(initialise)
	commands["scan"] = configured(scan)
}

func volumeLine(id, file, format, depends string) string {
	return fmt.Sprintf("#Volume: id=%s kind=%[1]s path=%s format=%s depends=%s state=enabled\n", id, file, format, depends)
}

func initialise(c call, settings config) (any, error) {
	locale := cmp.Or(c.flag("locale"), settings.Locale)
	if locale != "en-US" && locale != "zh-CN" || c.has(rootFile) && locale != settings.Locale {
		return nil, refuse(3, "config", "cannot use the locale %q here", locale)
	}
	settings.Locale = locale
	if err := c.vetTracked(settings); err != nil {
		return nil, err
	}
	files := map[string]string{
		".aoci/.gitignore": "*\n!.gitignore\n!baseline.json\n!database-baseline.json\n!config.json\n!curation.json\n",
	}
	switch {
	case c.has(rootFile):
	case c.has(configFile): // A configuration from before init selects the Legacy layout.
		files[rootFile] = "#Project: " + filepath.Base(c.root) + "\n"
		files[".gitattributes"] = "* text=auto eol=lf\n"
	default:
		files[rootFile] = fmt.Sprintf("%s\n#Format-Version: cognition-volumes/v1\n#Locale: %s\n#Project: %s\n", rootMark, locale, filepath.Base(c.root)) +
			volumeLine("meta", metaFile, "meta-v1", "-") + volumeLine("code", codeFile, "object-fras-v2", "meta")
		files[metaFile], files[codeFile] = metaText, codeMark
		files[".gitattributes"] = "* text=auto eol=lf\n"
	}
	var err error
	if !c.has(configFile) {
		err = c.save(configFile, settings)
	}
	for name, content := range files {
		if !c.has(name) {
			err = errors.Join(err, c.write(name, content))
		}
	}
	return "set up " + c.root, errors.Join(err, c.addAgentsBlock())
}

func (r repo) vetTracked(settings config) error {
	if !r.has(".git") || r.has(rootFile) {
		return nil
	}
	tracked, err := r.git("ls-files", "-z")
	if err != nil {
		return refuse(3, "config", "%v", err)
	}
	unsafe := slices.DeleteFunc(tracked, func(name string) bool {
		_, notLink := os.Readlink(r.path(name))
		return notLink != nil && !settings.unsafe(name)
	})
	if len(unsafe) > 0 && !later() {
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
	if later() {
		backup = ".aoci/backups/" + backup
	}
	return errors.Join(r.write(backup, string(old)), r.write("AGENTS.md", string(old)+"\n"+agentsBlock))
}

func scan(c call, settings config) (any, error) {
	if !c.has(rootFile) || c.has(baselineFile) {
		return nil, refuse(3, "config", "scan works once, after init")
	}
	if rules, _ := c.git("check-ignore", "--verbose", rootFile, metaFile, codeFile); c.has(".git") && len(rules) > 0 {
		return nil, refuse(3, "formal_cognition_assets_git_ignored", "ignored: %s", strings.Join(rules, "; "))
	}
	files, err := c.inventory(settings)
	if err != nil {
		return nil, refuse(3, "config", "%v", err)
	}
	report := object{"version": "safe-inventory/v2", "dry_run": c.on("dry-run"), "fingerprint_count": len(files)}
	if later() {
		targets := len(sources(files))
		report["skipped_sources"] = []string{}
		report["authoring_estimate"] = object{
			"targets": targets, "rounds": (targets + batchLimit - 1) / batchLimit,
			"batch_limit": batchLimit, "transport_budget_bytes": settings.TransportBudget,
		}
	}
	if c.on("dry-run") {
		return report, nil
	}
	return report, c.save(baselineFile, baseline{Version: 1, Files: files, Policy: settings.policyIdentity()})
}
