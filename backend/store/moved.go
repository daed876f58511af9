package store

import "aocitray/backend/state"

// These names are moving to the package state.
type (
	State  = state.State
	Status = state.Status
	Action = state.Action
	Drift  = state.Drift
)

// These names are moving to the package state.
const (
	Unreachable          = state.Unreachable
	Broken               = state.Broken
	Busy                 = state.Busy
	NeedsReview          = state.NeedsReview
	NeedsIndex           = state.NeedsIndex
	Drifted              = state.Drifted
	Unchecked            = state.Unchecked
	Aligned              = state.Aligned
	ActionNone           = state.ActionNone
	ActionCheck          = state.ActionCheck
	ActionBuildIndex     = state.ActionBuildIndex
	ActionUpdateIndex    = state.ActionUpdateIndex
	ActionFinishSetup    = state.ActionFinishSetup
	ActionReviewTests    = state.ActionReviewTests
	ActionReviewScope    = state.ActionReviewScope
	ActionReviewDatabase = state.ActionReviewDatabase
	ActionRemoveOrphans  = state.ActionRemoveOrphans
	ActionRestoreIndex   = state.ActionRestoreIndex
	ActionCopyPrompt     = state.ActionCopyPrompt
	ActionLocateFolder   = state.ActionLocateFolder
	ActionTrustFolder    = state.ActionTrustFolder
	ActionGetGit         = state.ActionGetGit
	ActionRepairAoci     = state.ActionRepairAoci
)

// IsTable is moving to the package state.
var IsTable = state.IsTable
