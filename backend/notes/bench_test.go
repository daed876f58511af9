package notes

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"aocitray/backend/git/gittest"
	"aocitray/backend/platform/lists"
	"aocitray/backend/store"
)

const (
	benchNotes = 10_000
	benchFiles = 2_000
	benchRuns  = 21
	target     = 50 * time.Millisecond
)

// BenchmarkTenThousandNotes times a search, and a refutation that marks every other note. The
// baseline is the same search in a process that has to read every note first.
func BenchmarkTenThousandNotes(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	// As in real text, a few words are in nearly every note.
	vocabulary := rand.NewZipf(random, 1.1, 2, 20_000)
	words := func(count int) string {
		var text []string
		for range count {
			text = append(text, inventedWord(vocabulary.Uint64()))
		}
		return strings.Join(text, " ")
	}
	r, first := tenThousandNotes(b, random, words)
	search := func(r *rig) {
		require.NotEmpty(b, r.find(Query{Words: inventedWord(0) + " " + words(4), Limit: 10}).Notes)
	}

	for b.Loop() {
		r = r.restarted()
		unread := timed(func() { search(r) })
		var searches, cascades []time.Duration
		for range benchRuns {
			searches = append(searches, timed(func() { search(r) }))
			cascades = append(cascades, timed(func() { require.Len(b, r.judge(first, false).Invalidated, benchNotes-1) }))
			r.judge(first, true)
		}
		b.ReportMetric(milliseconds(unread), "first-search-ms")
		b.ReportMetric(milliseconds(median(searches)), "search-ms")
		b.ReportMetric(milliseconds(median(cascades)), "cascade-ms")
		b.ReportMetric(float64(median(searches))/float64(unread), "search/first")
		b.ReportMetric(float64(median(searches))/float64(target), "search/target")
		b.ReportMetric(float64(median(cascades))/float64(target), "cascade/target")
	}
}

// tenThousandNotes makes notes that each name a file and rest on earlier ones. A quarter are
// verified. Of the files, one in 20 has changed since, and one in 100 is gone.
func tenThousandNotes(b *testing.B, random *rand.Rand, words func(int) string) (r *rig, first string) {
	files := map[string]string{}
	var names []string
	for i := range benchFiles {
		names = append(names, fmt.Sprintf("src/%d/%d.go", i%50, i))
		files[names[i]] = words(100 + i%400)
	}
	r = rigAt(b, gittest.New(b, "large", files), store.NotesTeam)
	bound, err := newWorkTree(r.root).bind(b.Context(), names)
	require.NoError(b, err)

	// Without the flush to disk that each real write has.
	save := func(each record) {
		each.Format = format
		each.By = Author{Role: Agent}
		each.At = time.Now()
		data, err := encode(each)
		require.NoError(b, err)
		gittest.Write(b, r.root, store.TeamNotesFolder+"/"+each.fileName(), string(data))
	}
	var ids []string
	for i := range benchNotes {
		file := bound[random.IntN(benchFiles)]
		content := Content{Kind: Pitfall, Title: words(6), Summary: words(20), Body: words(100), Files: []string{file.Path}}
		if i > 0 {
			content.Basis = lists.SortedSet([]string{ids[i-1-random.IntN(min(i, 20))], ids[random.IntN(i)]})
		}
		ids = append(ids, content.id())
		save(record{ID: ids[i], Note: &content, Bound: []binding{file}, Order: int64(2*i + 1)})
		if i%4 == 0 {
			save(record{ID: ids[i], Verdict: &verdict{Holds: true, Evidence: words(10)}, Bound: []binding{file}, Order: int64(2*i + 2)})
		}
	}
	for i := 0; i < benchFiles; i += 20 {
		gittest.Write(b, r.root, names[i], words(100))
	}
	for i := 1; i < benchFiles; i += 100 {
		require.NoError(b, os.Remove(filepath.Join(r.root, names[i])))
	}
	return r, ids[0]
}

func inventedWord(number uint64) string {
	word := "w"
	for ; number > 0; number /= 20 {
		word += string("bcdfghjklmnpqrtvwxzo"[number%20])
	}
	return word + "a"
}

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
