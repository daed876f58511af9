package author

import (
	_ "embed"
	"fmt"
	"strings"

	"aocitray/backend/aoci"
)

//go:embed opening.txt
var ourInstructions string

// aoci's limits are in tokens of this many bytes, which is one Chinese character.
const aociBytesPerToken = 3

// opening is the system message. It is the same in every request, so providers serve it from their cache.
func opening(rules aoci.AuthoringRules) string {
	language, unit, perToken := "English", "characters", aociBytesPerToken
	if rules.Locale == "zh-CN" {
		language, unit, perToken = "Simplified Chinese", "Chinese characters (three letters count as one)", 1
	}
	parts := []string{strings.Replace(ourInstructions, "{language}", language, 1)}
	parts = append(parts, rules.Instructions...)
	parts = append(parts,
		describeLimits("R", rules.Limits.R, aociBytesPerToken, "characters"),
		describeLimits("S", rules.Limits.S, perToken, unit),
		rules.Meta)
	return strings.Join(parts, "\n")
}

// describeLimits gives lengths in characters, which a model can count and tokens it cannot.
func describeLimits(field string, limits []aoci.FieldLimit, perToken int, unit string) string {
	if len(limits) == 0 {
		return ""
	}
	var bands []string
	for _, limit := range limits {
		bands = append(bands, fmt.Sprintf("C%d-%d: %d", limit.LeastImportance, limit.MostImportance, limit.Tokens*perToken))
	}
	return fmt.Sprintf("%s is also refused over this many %s, by importance: %s.", field, unit, strings.Join(bands, ", "))
}
