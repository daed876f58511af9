// Package crashtest walks a program that was built with the tag "crashpoints" through its crash points.
package crashtest

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/machinetest"
)

// Fault is one failure at one moment.
type Fault struct {
	// Env is the variable that brings it about.
	Env string
	// Kind is "kill", "full" or "locked". Step and Path say what the program was about to do.
	Kind, Step, Path string
}

// Count is the variable that has a program list its moments on stderr.
const Count = "AOCI_TRAY_CRASH=count:0"

var moment = regexp.MustCompile(`(?m)^crashpoint (\d+) (\S+) (.*?)\r?$`)

// Faults returns every fault for the moments that a run with Count listed. Outside the real tier
// it returns a seeded sample of them, and each kill at a step in always.
func Faults(t *testing.T, stderr []byte, sample int, always ...string) []Fault {
	var all []Fault
	for _, match := range moment.FindAllStringSubmatch(string(stderr), -1) {
		for _, kind := range []string{"kill", "full", "locked"} {
			all = append(all, Fault{Env: fmt.Sprintf("AOCI_TRAY_CRASH=%s:%s", kind, match[1]), Kind: kind, Step: match[2], Path: match[3]})
		}
	}
	require.NotEmpty(t, all, "the program listed no crash points")
	picked := rand.New(rand.NewPCG(1, uint64(len(all)))).Perm(len(all))
	var faults []Fault
	for i, fault := range all {
		if machinetest.Real() || picked[i] < sample || fault.Kind == "kill" && slices.Contains(always, fault.Step) {
			faults = append(faults, fault)
		}
	}
	t.Logf("trying %d of %d faults", len(faults), len(all))
	return faults
}
