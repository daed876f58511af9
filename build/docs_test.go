package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/machinetest"
)

var (
	markdownLink    = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	markdownHeading = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnAnchor   = regexp.MustCompile(`[^\p{L}\p{N} _-]`)
)

func TestEveryLinkInTheDocsLeadsSomewhere(t *testing.T) {
	for _, page := range append(pagesLike(t, "*.md"), pagesLike(t, "docs/*.md")...) {
		for _, link := range markdownLink.FindAllStringSubmatch(textOf(t, page), -1) {
			if strings.Contains(link[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(link[1], "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if assert.FileExists(t, target, "linked from %s", page) && anchor != "" {
				assert.Contains(t, anchorsOf(t, target), anchor, "%s, linked from %s", link[1], page)
			}
		}
	}
}

func TestBothReadmesListEveryPage(t *testing.T) {
	for _, readme := range pagesLike(t, "README*.md") {
		text := textOf(t, readme)
		for _, page := range pagesLike(t, "docs/*.md") {
			link := "(docs/" + filepath.Base(page) + ")"
			assert.True(t, strings.Contains(text, link), "%s lacks the link %s", readme, link)
		}
	}
}

func pagesLike(t *testing.T, pattern string) []string {
	pages, err := filepath.Glob(filepath.Join(machinetest.Root(), pattern))
	require.NoError(t, err)
	require.NotEmpty(t, pages)
	return pages
}

func textOf(t *testing.T, page string) string {
	data, err := os.ReadFile(page)
	require.NoError(t, err)
	return string(data)
}

// anchorsOf names a page's headings as GitHub does.
func anchorsOf(t *testing.T, page string) (anchors []string) {
	for _, heading := range markdownHeading.FindAllStringSubmatch(textOf(t, page), -1) {
		words := notInAnAnchor.ReplaceAllString(strings.ToLower(heading[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}
