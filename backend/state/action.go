package state

// Action is the one next step for a project. Its label is the catalogue key "action.<action>".
type Action string

// The next steps.
const (
	ActionNone           Action = ""
	ActionCheck          Action = "check"
	ActionBuildIndex     Action = "build_index"
	ActionUpdateIndex    Action = "update_index"
	ActionFinishSetup    Action = "finish_setup"
	ActionReviewTests    Action = "review_tests"
	ActionReviewScope    Action = "review_scope"
	ActionChangeScope    Action = "change_scope"
	ActionReviewDatabase Action = "review_database"
	ActionRemoveOrphans  Action = "remove_orphans"
	ActionRestoreIndex   Action = "restore_index"
	ActionCombine        Action = "combine_indexes"
	ActionShowIndex      Action = "show_index"
	ActionAdoptIndex     Action = "adopt_index"
	ActionCopyPrompt     Action = "copy_prompt"
	ActionLocateFolder   Action = "locate_folder"
	ActionTrustFolder    Action = "trust_folder"
	ActionGetGit         Action = "get_git"
	ActionRepairAoci     Action = "repair_aoci"
)
