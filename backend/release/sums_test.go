package release

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"aocitray/backend/fault"
)

var (
	hashA, hashB = strings.Repeat("ab", 32), strings.Repeat("cd", 32)
	cleanSums    = hashB + "  a.zip.sbom.json\n" + hashA + "  a.zip\n"
)

func TestSumsReadTheSameHoweverTheyWereSaved(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cleanSums)
	require.NoError(t, err)
	for _, text := range []string{
		cleanSums, wide, "\uFEFF" + cleanSums, "# sums\n\n" + cleanSums + cleanSums, strings.TrimSpace(cleanSums),
		strings.ReplaceAll(cleanSums, "\n", " \r\n"), strings.ReplaceAll(cleanSums, "  ", " *"),
		strings.ReplaceAll(cleanSums, "  ", "\t./"), strings.ReplaceAll(cleanSums, hashA, strings.ToUpper(hashA)),
	} {
		table, err := parseSums([]byte(text))
		require.NoError(t, err, text)
		assert.Equal(t, sums{"a.zip": hashA, "a.zip.sbom.json": hashB}, table, text)
	}
}

func TestUselessSumsAreRefusedByCause(t *testing.T) {
	for text, code := range map[string]string{
		"": "sums_unreadable", "<html>Not found</html>": "sums_unreadable", hashA[1:] + "  a.zip": "sums_unreadable",
		cleanSums + strings.Repeat("\n", maxSumsSize): "sums_unreadable", cleanSums + hashB + "  a.zip": "sums_ambiguous",
	} {
		_, err := parseSums([]byte(text))
		assert.Equal(t, code, fault.Code(err))
	}
}

func FuzzParseSums(f *testing.F) {
	f.Add([]byte(cleanSums))
	f.Add([]byte("\uFEFF" + hashA + " *./aoci_1.0.0_linux_amd64.tar.gz\r\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		table, err := parseSums(data)
		require.Equal(t, err != nil, len(table) == 0)
		for name, hash := range table {
			require.Regexp(t, bareHash(), hash)
			identify(GivenFile{Name: name}, hash, table)
			again, err := parseSums(fmt.Appendf(nil, "%s  ./%s\n", hash, name))
			require.NoError(t, err)
			require.Equal(t, sums{name: hash}, again)
		}
	})
}
