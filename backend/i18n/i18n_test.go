package i18n

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryKeyStandsOnceWithTheSamePlaceholdersInBothLanguages(t *testing.T) {
	placeholders := func(text string) map[string]bool {
		set := map[string]bool{}
		for _, name := range regexp.MustCompile(`\{\w+\}`).FindAllString(text, -1) {
			set[name] = true
		}
		return set
	}
	seen := map[string]string{}
	files, err := locales.ReadDir("locales")
	require.NoError(t, err)
	for _, file := range files {
		data, err := locales.ReadFile("locales/" + file.Name())
		require.NoError(t, err)
		var entries map[string]map[Lang]string
		require.NoError(t, json.Unmarshal(data, &entries), file.Name())
		for key, texts := range entries {
			assert.Empty(t, seen[key], "%s is also in %s", key, file.Name())
			seen[key] = file.Name()
			assert.NotEmpty(t, texts[English], key)
			assert.NotEmpty(t, texts[Chinese], key)
			assert.Equal(t, placeholders(texts[English]), placeholders(texts[Chinese]), key)
		}
	}
}

func TestEveryKeyInTheSourceIsInTheCatalogues(t *testing.T) {
	faults := regexp.MustCompile(`fault\.(?:New\(|Wrap\([^"\n]+, )"(\w+)"[,)]`)
	constants := regexp.MustCompile(`= "(\w+)"`)
	messages := regexp.MustCompile(`(?:i18n\.M\(|\.T\(|progress\.Step\(ctx, )"([\w.]+)"[,)]`)
	found := 0
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.Name() == "node_modules" || entry.Name() == "cache") {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		codes := faults
		if strings.HasSuffix(filepath.ToSlash(path), "fault/codes.go") {
			codes = constants
		}
		for _, match := range codes.FindAllStringSubmatch(string(source), -1) {
			if strings.Contains(match[0], ", fault.") {
				continue // Its code is a constant, and this is the name of an argument.
			}
			found++
			assert.True(t, Has("error."+match[1]), "%s: error.%s", path, match[1])
			assert.True(t, Has("error."+match[1]+".next"), "%s: error.%s.next", path, match[1])
		}
		for _, match := range messages.FindAllStringSubmatch(string(source), -1) {
			assert.True(t, Has(match[1]), "%s: %s", path, match[1])
		}
		return err
	})
	require.NoError(t, err)
	assert.Positive(t, found)
}

func TestUsersTextIsNotExpanded(t *testing.T) {
	text := English.T("error.data_newer", "path", "{version}", "version", "{path}")
	assert.Equal(t, "{version} was saved by a newer AOCI Tray (format {path}). It was left untouched.", text)
}
