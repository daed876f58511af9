package scope

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestManyGeneratedFilesShareRulesThatCoverNoOtherFile(t *testing.T) {
	generated := []string{"go.sum"}
	kept := []string{"main.go", "mixed/own.go", "kept/api.min.js", "sdk/own.go"}
	for i := range manyFiles {
		for _, pattern := range []string{"svc%d/api.pb.go", "sdk/client/v1/call%d.go", "mixed/mock%d.go", "web%d/app.min.js"} {
			generated = append(generated, fmt.Sprintf(pattern, i))
		}
	}
	var patterns []string
	for _, rule := range generatedRules(generated, slices.Concat(generated, kept)) {
		patterns = append(patterns, rule.Pattern)
	}
	assert.ElementsMatch(t, []string{
		"go.sum", "**/*.pb.go", "sdk/client",
		"mixed/mock0.go", "mixed/mock1.go", "mixed/mock2.go", "mixed/mock3.go",
		"web0/app.min.js", "web1/app.min.js", "web2/app.min.js", "web3/app.min.js",
	}, patterns)
}
