//go:build !windows

package release_test

import (
	"testing"

	"aocitray/backend/aoci/aocitest"
)

func standInPath(t *testing.T) string { return aocitest.StandIn(t).Path }

func TestUpgradingTwiceLeavesRunningServersAnswering(t *testing.T) {
	upgradeTwiceUnderARunningServer(t)
}
