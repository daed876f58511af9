package browsertest

import "testing"

func TestHelpShowsTheGuideOffline(t *testing.T) {
	m := newMachine(t)
	m.skipFirstRun()
	m.drive("help", nil)
}
