package store

// This file names everything in the data folder, with the package that owns it. Only the owner
// writes it. A test finds a name that is used elsewhere without being listed here.

// The documents. Each is a Doc: it has a format of its own (see migrations), and a copy of its
// last save in BackupsFolder. DSH's bridge, which is JavaScript, reads the first three too, so a
// migration of one of those needs a change there.
const (
	SettingsFile    = "settings.json"        // store: the person's choices for the whole app
	ProjectsFile    = "projects.json"        // store: the attached projects
	StatesFile      = "states.json"          // store: each project's last verdict
	ChangesFile     = "changes.json"         // store: what we wrote elsewhere, and how to undo it
	NoticesFile     = "notices.json"         // store: what the person has yet to hear of
	AnnouncedFile   = "announced.json"       // monitor: what the person was last told of each project
	JobsFile        = "jobs.json"            // author: the progress of running jobs
	PricesFile      = "prices.json"          // spend: the prices that the person typed
	ModelFile       = "model.json"           // dsh/model: the model that DSH last named
	AutoUpdatesFile = "auto-updates.json"    // monitor: how each project's last update by itself went
	SetupsFile      = "setups.json"          // project/setup: what a set-up changed, so that it can be undone
	ProofsFile      = "overview-proofs.json" // gateway: half of a model's proof that it has read the index
	ToolsFile       = "aoci-tools.json"      // gateway: aoci's tools, so that listing them starts nothing
	DatabasesFile   = "databases.json"       // database: connections, without their passwords
	AociFile        = "aoci.json"            // release: the installed aoci, the previous one, a switch under way
	ReleasesFile    = "releases.json"        // release: the last look for aoci's releases
	UpdateFile      = "update.json"          // update: the last look for our own releases
	WindowFile      = "window.json"          // app/window: what the window remembers
)

// The other files.
const (
	RunsFile         = "runs.jsonl"      // store: a line for each check, job and index update
	ResidentFile     = "resident.json"   // app/resident: its address and token, while it runs
	BridgeFile       = "aoci-bridge.mjs" // dsh: the plugin that DSH loads
	BridgeReportFile = "bridge.json"     // the plugin itself: which of its parts work
	IconFile         = "icon.png"        // desktop/notify: the picture on notifications
)

// The folders whose loss costs something.
const (
	BackupsFolder  = "backups"   // store: last saves; index: indexes, in index/; dsh: patch files, in dsh/
	MemoryFolder   = "memory"    // index/memory: the entries that were ever written or seen, by content
	NotesFolder    = "notes"     // notes: each project's private notes
	WritesFolder   = "writes"    // index: the note of a write under way, from which it can be finished
	CombinedFolder = "combined"  // project/repair: each repository's last conflict, so that combining can be undone
	OpenRunsFolder = "open-runs" // store: runs that have begun, for the history if their process is killed
	EvidenceFolder = "evidence"  // project/history: all that each check saw
	ReviewsFolder  = "databases" // database: schemas that wait for review
	UseFolder      = "use"       // usage: what agents did through the gateway, counted by week
	LogsFolder     = "logs"      // platform/logfile: the log; crash: the traces
)

// The folders that may be deleted whenever none of our programs runs.
const (
	LocksFolder     = "locks"      // store
	CacheFolder     = "cache"      // author: aoci's rules; scope: previews, in previews/; brief: what readers know, in briefs/
	SearchFolder    = "search"     // search: its indexes
	DownloadsFolder = "downloads"  // release and update: files as far as they have come
	JobsFolder      = "jobs"       // store and dsh/model: scratch space
	DSHMarksFolder  = "dsh-use"    // dsh: marks for rows in use, a change to try again, and reloads that are due
	NoProjectFolder = "no-project" // gateway: where aoci runs to list its tools
	WebViewFolder   = "webview"    // app/window: the web view's profile
)

// The locks in LocksFolder, outermost first. Whoever holds one may take only those further down,
// so that no two processes ever wait for each other. A lock holds across our processes, ends with
// its holder, and is not re-entrant. "Each" says what the key given to LockPath stands for.
//
// Three locks lie beside what they guard, and only DataLock is taken under them: DSH's own lock on
// a profile (under DSHLock), the one on our program folder (under UpdateLock), and that of an open
// run.
const (
	ResidentLock    = "resident"     // app/resident: for the life of the one resident
	UpdateLock      = "update"       // update: while our own programs are fetched and replaced
	AociInstallLock = "aoci-install" // release: while an aoci is fetched and tried
	ReservedLock    = "reserved"     // index, each repository: for the life of a job
	ProjectLock     = "project"      // project/check, each repository: a check, repair, attach or detach
	EnlistLock      = "enlist"       // project/attach: while a slug is chosen
	DatabaseLock    = "database"     // database, each project: while its sources are read or changed
	IndexLock       = "index"        // index, each repository: while aoci's files change
	DSHLock         = "dsh"          // dsh: while rows are written
	AociSwitchLock  = "aoci-switch"  // release: while the program is replaced; whoever runs aoci may wait for it
	SearchLock      = "search"       // search, each repository: while its index is written
	MemoryLock      = "memory"       // index/memory: while one of its files is written
	DataLock        = "data"         // store: for one write of a document, and never while a child runs
)
