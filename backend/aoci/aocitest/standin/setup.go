package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

const (
	agentsBegin = "<!-- aoci:begin -->"
	agentsBlock = agentsBegin + "\nAsk aoci_rules before you start, and aoci_maintain before you finish.\n<!-- aoci:end -->\n"
	metaText    = "#AOCI-META-VOLUME: 1\n#A tag is a layer, a module, an importance from 1 to 9, and a size.\n"
)

func volumeLine(id, file string) string {
	return fmt.Sprintf("#Volume: id=%s kind=%[1]s path=%s state=enabled\n", id, file)
}

func initialise() any {
	settings := readConfig()
	if has(".git") && !since(mended) {
		refuseTrackedSecrets()
	}
	rootText := "#AOCI-ROOT-MANIFEST: 1\n#Locale: " + flag("locale") + "\n" + volumeLine("meta", metaFile) + volumeLine("code", codeFile)
	files := map[string]string{rootFile: rootText, metaFile: metaText, codeFile: codeMark}
	if has(configFile) && !since(secondLine) { // A configuration from before init selects the Legacy layout.
		files = map[string]string{rootFile: "#Project: legacy\n"}
	}
	files[".gitattributes"] = "* text=auto eol=lf\n"
	files[".aoci/.gitignore"] = "*\n!.gitignore\n!baseline.json\n!database-baseline.json\n!config.json\n!curation.json\n"
	settings.Locale = flag("locale")
	settings.Scope.Version = "managed-scope-policy/v2"
	save(configFile, settings)
	for name, content := range files {
		if !has(name) {
			write(name, content)
		}
	}
	addAgentsBlock()
	return "set up"
}

// refuseTrackedSecrets fails if Git tracks anything but a plain file, or a secret or build output.
func refuseTrackedSecrets() {
	unsafe := slices.DeleteFunc(git("ls-files", "-z"), func(name string) bool {
		return fingerprintOf(name).SHA256 != "" && !unsafeFile.MatchString(name)
	})
	if len(unsafe) > 0 {
		const code = "managed_scope_auto_authorization_blocked"
		refuse(3, code, code+": "+strings.Join(unsafe, ", "))
	}
}

func addAgentsBlock() {
	old, err := os.ReadFile(inRepo("AGENTS.md"))
	if err != nil {
		write("AGENTS.md", agentsBlock)
	} else if !strings.Contains(string(old), agentsBegin) {
		write("AGENTS.md.backup."+time.Now().Format("20060102_150405"), string(old))
		write("AGENTS.md", string(old)+"\n"+agentsBlock)
	}
}

func scan() any {
	if !has(rootFile) || has(baselineFile) {
		refuse(3, "config", "scan works once, after init")
	}
	scope := readConfig().Scope
	save(baselineFile, baseline{Files: scope.inventory(), Policy: digest(scope)})
	return "scanned"
}
