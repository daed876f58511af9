package browsertest

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/git/gittest"
	"aocitray/backend/index"
	"aocitray/backend/store"
)

// largeIndex writes the sample files many times over, with an index as aoci would leave it.
func largeIndex(b *testing.B, count int) (root string) {
	const filesInAPart = 175
	root = gittest.New(b, "shop", map[string]string{aoci.MetaFile: sampleDictionary})
	baseline := map[string]index.Baselined{}
	var volume strings.Builder
	for i := 0; len(baseline) < count; i++ {
		part := fmt.Sprintf("part%d/", i/filesInAPart)
		file, text := part+samplePath(i%filesInAPart), sampleSource(i, 0)
		if _, isRepeated := baseline[file]; isRepeated {
			continue
		}
		gittest.Write(b, root, file, text)
		baseline[file] = index.Baselined{SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(text))), Size: int64(len(text))}
		entry := strings.ReplaceAll(sampleEntry(i%filesInAPart, filesInAPart), "code:", "code:"+part)
		entry = strings.Replace(entry, "the order", "the order of "+part, 1)
		fmt.Fprintf(&volume, "===/shop/%s/===\n%s\n", path.Dir(file), entry)
	}
	encoded, err := json.MarshalIndent(map[string]any{"files": baseline}, "", "  ")
	require.NoError(b, err)
	gittest.Write(b, root, aoci.BaselineFile, string(encoded))
	gittest.Write(b, root, aoci.CodeFile, volume.String())
	entries, err := index.At(root).Entries()
	require.NoError(b, err)
	require.Equal(b, count, len(entries))
	return root
}

// BenchmarkIndexTab times the tab and the command "entries" at 350 and 3,500 entries, as medians.
// Its targets are ratios of at most 1: paint/200ms is the time from the click to the map's first
// paint at 3,500, and each growth is how much longer ten times the entries take, divided by ten.
//
//	go test ./app/browsertest -run '^$' -bench IndexTab -benchtime 1x
func BenchmarkIndexTab(b *testing.B) {
	const small, large = "p350", "p3500"
	m := newMachine(b)
	m.WithAoci()
	put(b, m.Store.Settings, func(s *store.Settings) { s.Monitor.Paused, s.Guide.Done = true, true })
	put(b, m.Store.Projects, func(stored *store.Projects) {
		for slug, count := range map[string]int{small: 350, large: 3500} {
			stored.Items = append(stored.Items, store.Project{Slug: slug, Name: slug, Root: largeIndex(b, count), Entry: store.EntryShared})
		}
	})
	for b.Loop() {
		report := filepath.Join(b.TempDir(), "timings.json")
		m.drive("index-timings", map[string]any{"projects": []string{small, large}, "report": report})
		data, err := os.ReadFile(report)
		require.NoError(b, err)
		// Milliseconds, by what was timed and then by project.
		var samples map[string]map[string][]float64
		require.NoError(b, json.Unmarshal(data, &samples))

		samples["command"] = map[string][]float64{}
		for _, slug := range slices.Repeat([]string{small, large}, 5) {
			start := time.Now()
			m.Must("entries", slug, "--json")
			samples["command"][slug] = append(samples["command"][slug], time.Since(start).Seconds()*1000)
		}
		for what, byProject := range samples {
			atSmall, atLarge := median(byProject[small]), median(byProject[large])
			b.ReportMetric(atSmall, what+"-350-ms")
			b.ReportMetric(atLarge, what+"-3500-ms")
			b.ReportMetric(atLarge/atSmall/10, what+"-growth")
		}
		b.ReportMetric(median(samples["paint"][large])/200, "paint/200ms")
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
