package fault

// A code that the program acts on has a constant here, so that a misspelling does not compile.
// A code that is only shown is written where it is made.

// Faults of any operation.
const (
	Cancelled     = "cancelled"
	TimedOut      = "timed_out"
	DiskFull      = "disk_full"
	AccessDenied  = "access_denied"
	Unexpected    = "unexpected"
	FileLocked    = "file_locked"
	FolderMissing = "folder_missing"
	DataNewer     = "data_newer"
	Usage         = "usage"
	ValueInvalid  = "value_invalid"
)

// Faults of Git.
const (
	GitMissing       = "git_missing"
	GitNotRepository = "git_not_repository"
	GitOwnership     = "git_ownership"
)

// Faults of installing and running aoci.
const (
	AociNotInstalled  = "aoci_not_installed"
	AociMissing       = "aoci_missing"
	AociRefused       = "aoci_refused"
	AociReplaced      = "aoci_replaced"
	AociWontStart     = "aoci_wont_start"
	AociHandshake     = "aoci_handshake"
	AociTooOld        = "aoci_too_old"
	AociTrialFailed   = "aoci_trial_failed"
	AociForeign       = "aoci_foreign"
	AociFolderRefused = "aoci_folder_refused"
	VersionInvalid    = "version_invalid"
	HashInvalid       = "hash_invalid"
	DownloadNotFound  = "download_not_found"
	DownloadCut       = "download_cut"
	DownloadStalled   = "download_stalled"
)

// Faults of projects and their jobs.
const (
	ProjectBusy        = "project_busy"
	IndexDamaged       = "index_damaged"
	IndexHidden        = "index_hidden"
	IndexConflict      = "index_conflict"
	ConflictsComeFirst = "conflicts_come_first"
	IndexLegacy        = "index_legacy"
	WriteInterrupted   = "write_interrupted"
	EvidenceGone       = "evidence_gone"
	JobStopped         = "job_stopped"
)

// GatewayNotAttached is the gateway's fault for a folder that is in no project.
const GatewayNotAttached = "gateway_not_attached"

// Faults of DSH's files.
const (
	DSHPatchInvalid = "dsh_patch_invalid"
	DSHRowKept      = "dsh_row_kept"
	DSHSkillKept    = "dsh_skill_kept"
)

// Faults of a database's form.
const (
	DBIDInvalid       = "db_id_invalid"
	DBEngineUnknown   = "db_engine_unknown"
	DBNameInvalid     = "db_name_invalid"
	DBMySQLNamespace  = "db_mysql_namespace"
	DBVariableInvalid = "db_variable_invalid"
)
