package search

import (
	"bytes"
	"path"
	"regexp"
	"strings"
)

// kind is what a file is for.
type kind uint8

const (
	// unread files are binary, too large or secret. They are recorded only to be left alone.
	unread kind = iota
	source
	test
	document
	config
	// bulk is generated, vendored, translated or plain data.
	bulk
)

var (
	documentTypes = setOf(".md .mdx .markdown .rst .txt .adoc .asciidoc .org .tex .texi .1 .5 .7 .8")
	documentNames = setOf("readme license licence copying notice authors contributing install faq")
	configTypes   = setOf(`.json .jsonc .json5 .yaml .yml .toml .ini .cfg .conf .config .properties .xml .plist .mod .gradle
		.csproj .props .sln .cmake .mk .service .tf .example .sample .template`)
	configNames = setOf("makefile dockerfile justfile gemfile procfile jenkinsfile cmakelists.txt requirements.txt")
	bulkTypes   = setOf(".lock .sum .snap .golden .csv .tsv .jsonl .po .pot .patch .diff .stderr .stdout .out")
	bulkFolders = setOf("vendor third_party thirdparty dist __snapshots__")
	testFolders = setOf("test tests testing __tests__ testdata fixtures __fixtures__ e2e")
	bulkName    = regexp.MustCompile(`[.-]lock\.\w+$|\.min\.\w+$|^(changelog|changes|history|news)(\.(md|rst|txt))?$`)
	testName    = regexp.MustCompile(`^tests?_|[._-](tests?|spec)(-d)?\.\w+$|[a-z](Tests?|Spec)\.\w+$`)
)

func kindOf(file string, text []byte) kind {
	const minifiedLine = 2000
	name := strings.ToLower(path.Base(file))
	ext, head := path.Ext(name), text[:min(len(text), 400)]
	var inTests, inBulk bool
	for folder := range strings.SplitSeq(strings.ToLower(path.Dir(file)), "/") {
		inTests, inBulk = inTests || testFolders[folder], inBulk || bulkFolders[folder]
	}
	isConfig := configNames[name] || configTypes[ext] || ext == name
	isDocument := !isConfig && (documentTypes[ext] || documentNames[name])
	switch {
	case inBulk, bulkTypes[ext], bulkName.MatchString(name), inTests && (isConfig || isDocument),
		bytes.Contains(head, []byte("DO NOT EDIT")), bytes.Contains(head, []byte("@generated")),
		len(text) > minifiedLine*(1+bytes.Count(text, []byte("\n"))):
		return bulk
	case isConfig:
		return config
	case isDocument:
		return document
	case inTests || testName.MatchString(path.Base(file)):
		return test
	}
	return source
}
