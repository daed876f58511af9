package search

import (
	"path"
	"slices"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/platform/lazy"
	"aocitray/backend/platform/lists"
	"aocitray/backend/source"
)

// kind is what a file is for.
type kind uint8

const (
	// A withheld file is recorded only so that it is not read again until it changes.
	kindWithheld kind = iota
	kindCode
	kindTest
	kindDocument
	kindConfig
	// Bulk is generated, vendored, translated or plain data.
	kindBulk
)

var opaqueTypes = lists.WordSet(`.png .jpg .jpeg .gif .webp .ico .svg .pdf .zip .gz .jar .woff .woff2 .ttf .mp3 .mp4 .wasm
	.exe .dll .so .dylib .o .obj .a .class .pyc .db .sqlite .map .log .swp`)

// notSearched names the files that are not worth opening. aoci's own are among them, since
// their lines are credited to the files that they describe.
func notSearched(file string) bool {
	isIndex := slices.Contains([]string{aoci.RootFile, aoci.MetaFile, aoci.CodeFile}, file)
	return isIndex || opaqueTypes[strings.ToLower(path.Ext(file))]
}

var (
	documentTypes = lists.WordSet(".md .mdx .markdown .rst .txt .adoc .asciidoc .org .tex .texi .1 .5 .7 .8")
	documentNames = lists.WordSet("readme license licence copying notice authors contributing install faq")
	configTypes   = lists.WordSet(`.json .jsonc .json5 .yaml .yml .toml .ini .cfg .conf .config .properties .xml .plist .mod .gradle
		.csproj .props .sln .cmake .mk .service .tf .example .sample .template`)
	configNames   = lists.WordSet("makefile dockerfile justfile gemfile procfile jenkinsfile cmakelists.txt requirements.txt")
	bulkTypes     = lists.WordSet(".sum .snap .golden .csv .tsv .jsonl .po .pot .patch .diff .stderr .stdout .out")
	bulkFolders   = lists.WordSet("vendor third_party thirdparty dist __snapshots__")
	testFolders   = lists.WordSet("test tests testing __tests__ testdata fixtures __fixtures__ e2e")
	changelogName = lazy.Regexp(`^(changelog|changes|history|news)(\.(md|rst|txt))?$`)
	testName      = lazy.Regexp(`^tests?_|[._-](tests?|spec)(-d)?\.\w+$|[a-z](Tests?|Spec)\.\w+$`)
)

func kindOf(file source.File) kind {
	name := strings.ToLower(path.Base(file.Path))
	ext := path.Ext(name)
	isConfig := configNames[name] || configTypes[ext] || ext == name
	isDocument := !isConfig && (documentTypes[ext] || documentNames[name])
	inTests := isInFolder(file.Path, testFolders)
	isTestData := inTests && (isConfig || isDocument)
	switch {
	case isTestData, isInFolder(file.Path, bulkFolders), bulkTypes[ext], changelogName().MatchString(name), source.Generated(file):
		return kindBulk
	case isConfig:
		return kindConfig
	case isDocument:
		return kindDocument
	case inTests || testName().MatchString(path.Base(file.Path)):
		return kindTest
	}
	return kindCode
}

func isInFolder(file string, names map[string]bool) bool {
	for folder := range strings.SplitSeq(strings.ToLower(path.Dir(file)), "/") {
		if names[folder] {
			return true
		}
	}
	return false
}
