package release_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/digest"
	"aocitray/backend/release"
	"aocitray/backend/store"
)

// BenchmarkProgram compares the guard before each use of aoci with hashing the program each time.
func BenchmarkProgram(b *testing.B) {
	program := aocitest.Program(b)
	manager := release.New(store.Open(machinetest.Isolate(b).DataDir))
	_, err := manager.Install(b.Context(), release.Options{Use: program.Path})
	require.NoError(b, err)
	each := func(calls int, call func() error) float64 {
		require.NoError(b, call())
		start := time.Now()
		for range calls {
			require.NoError(b, call())
		}
		return float64(time.Since(start).Microseconds()) / float64(calls)
	}
	for b.Loop() {
		ours := each(1000, func() error { _, err := manager.Program(b.Context()); return err })
		hashing := each(10, func() error { _, err := digest.File(program.Path); return err })
		b.ReportMetric(ours, "µs/call")
		b.ReportMetric(hashing/ours, "x-faster-than-hashing")
	}
}
