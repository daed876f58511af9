package source

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"aocitray/backend/platform/lazy"
)

var scriptImport = lazy.Regexp(`^(?:from|import|import\(|require\()\s*(?:/\*[^*]*\*/\s*)?["']([^"'\s]+)["']`)

// readScriptImports reads JavaScript and TypeScript, where an import can stand anywhere in a line.
func readScriptImports(text string) []string {
	const reach = 300
	var targets []string
	for _, keyword := range []string{"from", "import", "require("} {
		for offset := 0; ; offset += len(keyword) {
			distance := strings.Index(text[offset:], keyword)
			if distance < 0 {
				break
			}
			offset += distance
			match := scriptImport().FindStringSubmatch(text[offset:min(offset+reach, len(text))])
			if match != nil && !isCommentedOut(text[max(offset-reach, 0):offset]) {
				target, _, _ := strings.Cut(match[1], "?") // A bundler's option, such as ?raw.
				targets = append(targets, target)
			}
		}
	}
	return targets
}

func isCommentedOut(before string) bool {
	line := strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:])
	return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "*")
}

func readPackageName(text string) []string {
	var manifest struct{ Name string }
	if json.Unmarshal([]byte(text), &manifest) != nil || len(strings.Fields(manifest.Name)) != 1 {
		return nil
	}
	return []string{strings.TrimSpace(manifest.Name) + " ."}
}

// alias is one of a tsconfig.json's paths. Both sides may end in a star.
type alias struct{ name, place string }

// A tsconfig.json has comments and trailing commas, so it is not read as JSON.
var (
	baseURL     = lazy.Regexp(`(?m)^[^/\n]*"baseUrl"\s*:\s*"([^"\n]*)"`)
	aliasBlock  = lazy.Regexp(`(?m)^[^/\n]*"paths"\s*:\s*\{[^}]*\}`)
	aliasInside = lazy.Regexp(`"([^"\s]+)"\s*:\s*\[\s*"([^"\n]+)"`)
)

func readPathAliases(text string) []string {
	var declared []string
	base := "."
	if match := baseURL().FindStringSubmatch(text); match != nil {
		base = match[1]
		declared = append(declared, "* "+path.Join(base, "*"))
	}
	for _, match := range aliasInside().FindAllStringSubmatch(aliasBlock().FindString(text), -1) {
		declared = append(declared, match[1]+" "+path.Join(base, match[2]))
	}
	return declared
}

var scriptEndings = strings.Fields(".ts .tsx .js .jsx .mts .mjs .cts .cjs .vue .svelte .d.ts .json /index.ts /index.tsx /index.js /index.jsx /index.vue /index.d.ts")

func (r *Resolver) resolveScript(from, target string) []string {
	if strings.HasPrefix(target, ".") {
		return r.scriptFile(path.Join(path.Dir(from), target))
	}
	for _, place := range slices.Concat(r.aliasPlaces(from, target), r.packagePlaces(from, target)) {
		if file := r.scriptFile(place); file != nil {
			return file
		}
	}
	return nil
}

func (r *Resolver) scriptFile(place string) []string {
	if r.files[place] {
		return []string{place}
	}
	// TypeScript names a file as it will be after compiling.
	if ext := path.Ext(place); ext == ".js" || ext == ".jsx" || ext == ".mjs" || ext == ".cjs" {
		place = strings.TrimSuffix(place, ext)
	}
	return r.firstFile(place, scriptEndings...)
}

// aliasPlaces lists where the tsconfig.json files above a file may put the target.
func (r *Resolver) aliasPlaces(from, target string) []string {
	var places []string
	first, rest, _ := strings.Cut(target, "/")
	for _, folder := range foldersAbove(from) {
		for _, a := range r.aliases[folder] {
			prefix, hasStar := strings.CutSuffix(a.name, "*")
			if target == a.name || hasStar && strings.HasPrefix(target, prefix) {
				places = append(places, strings.Replace(a.place, "*", target[len(prefix):], 1))
			}
		}
		// Bundlers are usually set up so, in files that are programs and cannot be read.
		if first == "@" || first == "~" || first == "#" {
			places = append(places, path.Join(folder, "src", rest), path.Join(folder, rest))
		}
	}
	return places
}

// packagePlaces lists where the source may be, if the target is a package of this repository.
func (r *Resolver) packagePlaces(from, target string) []string {
	for _, name := range append([]string{target}, foldersAbove(target)...) {
		if folders := r.named[declaredName{"package.json", name}]; folders != nil {
			folder, inside := nearest(folders, from)[0], target[len(name):]
			return []string{path.Join(folder, "src", inside), path.Join(folder, inside), path.Join(folder, "lib", inside)}
		}
	}
	return nil
}
