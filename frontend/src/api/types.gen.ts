// Generated from the Go API by `go run ./build generate`. Do not edit.

export interface Operations {
  'agents.snippets': { request: None; response: Array<AgentsSnippet> | null }
  'aoci.install': { request: ReleaseOptions; response: EngineSwitched }
  'aoci.look': { request: None; response: None }
  'aoci.rollback': { request: None; response: EngineSwitched }
  'app.ping': { request: None; response: None }
  'app.poll': { request: PollRequest; response: View }
  'app.quit': { request: None; response: None }
  'app.show': { request: ShowRequest; response: None }
  'app.test_notification': { request: None; response: None }
  'auto_update.terms': { request: ProjectRef; response: EngineAutoTerms }
  'database.accept': { request: DatabaseAcceptRequest; response: EngineDatabaseReport }
  'database.add': { request: DatabaseFormRequest; response: EngineDatabaseReport }
  'database.check': { request: ProjectRef; response: EngineDatabaseReport }
  'database.grants': { request: DatabaseDescription; response: DatabaseGrants }
  'database.impact': { request: ImpactRequest; response: DatabaseImpact }
  'database.indexed': { request: IndexedTablesRequest; response: DatabasePage }
  'database.keyring': { request: None; response: DatabaseKeyring }
  'database.list': { request: ProjectRef; response: Array<DatabaseSource> | null }
  'database.remove': { request: DatabaseRequest; response: EngineDatabaseReport }
  'database.tables': { request: DatabaseTablesRequest; response: DatabasePage }
  'database.test': { request: DatabaseFormRequest; response: DatabaseContact }
  'dsh.bridge': { request: None; response: BridgeReport }
  'dsh.connections': { request: ProjectRef; response: Array<DiagnoseConnection> | null }
  'dsh.last_good': { request: ConnectionRef; response: DshGoodCopy }
  'dsh.models': { request: None; response: ModelOffers }
  'dsh.open': { request: None; response: None }
  'dsh.repair': { request: ConnectionRef; response: DshReport }
  'dsh.show_file': { request: ConnectionRef; response: None }
  'folder.repositories': { request: PathRequest; response: Array<string> | null }
  'folder.start_tracking': { request: PathRequest; response: None }
  'folder.trust': { request: PathRequest; response: None }
  'index.acknowledge_tests': { request: RunRequest; response: StateStatus }
  'index.adopt': { request: ProjectRef; response: StateStatus }
  'index.apply_scope': { request: ApplyScopeRequest; response: StateStatus }
  'index.combine': { request: ProjectRef; response: RepairCombinePlan }
  'index.combine_plan': { request: ProjectRef; response: RepairCombinePlan }
  'index.entry_versions': { request: ProjectPathRequest; response: Array<AtlasPastEntry> | null }
  'index.in_git': { request: ProjectRef; response: RepairGitStanding }
  'index.items': { request: ProjectRef; response: Array<AtlasItem> | null }
  'index.leave_out': { request: FilesRequest; response: StateStatus }
  'index.orphans': { request: ProjectRef; response: Array<RepairOrphan> | null }
  'index.remove_orphans': { request: FilesRequest; response: StateStatus }
  'index.restore': { request: RestoreRequest; response: StateStatus }
  'index.save_plan': { request: ProjectRef; response: RepairSavePlan }
  'index.save_to_git': { request: SaveRequest; response: RepairSaved }
  'index.scope_edit': { request: ProjectRef; response: RepairPendingEdit }
  'index.show': { request: ProjectRef; response: StateStatus }
  'index.stage_deleted_tests': { request: RunRequest; response: None }
  'index.standings': { request: ProjectRef; response: Array<AtlasCondition> | null }
  'index.undo_combine': { request: ProjectRef; response: StateStatus }
  'index.versions': { request: ProjectRef; response: Array<RepairRestorePoint> | null }
  'job.entries': { request: JobRef; response: AtlasPlainChanges }
  'job.plan': { request: JobPlanRequest; response: AuthorPlan }
  'job.run': { request: JobRequest; response: AuthorResult }
  'job.stop': { request: ProjectRef; response: None }
  'job.undo': { request: JobRef; response: AuthorResult }
  'machine.changes': { request: None; response: Array<StoreChange> | null }
  'machine.diagnose': { request: None; response: EngineDiagnosis }
  'machine.open_downloads': { request: None; response: None }
  'machine.support_bundle': { request: None; response: SavedFile }
  'machine.survey': { request: None; response: EngineMachine }
  'machine.withdraw': { request: WithdrawRequest; response: EngineWithdrawal }
  'notes.delete': { request: NoteRef; response: None }
  'notes.export': { request: ProjectRef; response: SavedFile }
  'notes.import': { request: NoteImportRequest; response: NotesImported }
  'notes.of_files': { request: FilesRequest; response: Record<string, Array<NotesNote> | null> | null }
  'notes.publish': { request: NotePublishRequest; response: NotesNote }
  'notes.search': { request: NoteSearchRequest; response: NotesFound }
  'notes.share': { request: NoteRef; response: None }
  'notes.verify': { request: NoteVerifyRequest; response: NotesConsequence }
  'notice.dismiss': { request: IDRequest; response: None }
  'panel.open': { request: ProjectRef; response: None }
  'prices.forget': { request: ModelRef; response: None }
  'prices.list': { request: None; response: SpendPriceList }
  'prices.set': { request: SpendPrice; response: None }
  'project.add': { request: AddRequest; response: Array<EngineAddition> | null }
  'project.attach': { request: AttachRequest; response: Attached }
  'project.changes': { request: ProjectRef; response: HistoryFileChanges }
  'project.check': { request: ProjectRef; response: EngineOverview }
  'project.configure': { request: ConfigureRequest; response: DshReport }
  'project.detach': { request: DetachRequest; response: DshReport }
  'project.detail': { request: ProjectRef; response: EngineProjectDetail }
  'project.evidence': { request: RunRequest; response: HistoryEvidence }
  'project.export_evidence': { request: ProjectRef; response: SavedFile }
  'project.file': { request: ProjectPathRequest; response: FileText }
  'project.locate': { request: ProjectPathRequest; response: StateStatus }
  'project.open_folder': { request: ProjectRef; response: None }
  'project.preview': { request: AttachRequest; response: EnginePreview }
  'project.reading': { request: ProjectRef; response: EngineReadingChoice }
  'project.search': { request: SearchRequest; response: SearchHits }
  'project.show_file': { request: ProjectPathRequest; response: None }
  'project.undo_locate': { request: ProjectRef; response: StateStatus }
  'result_size.get': { request: ProjectRef; response: ResultsizeDials }
  'result_size.mend': { request: ProjectRef; response: ResultsizeDials }
  'result_size.set': { request: ResultSizeRequest; response: ResultsizeDials }
  'scope.change': { request: ScopeRequest; response: StateStatus }
  'scope.preview': { request: ScopeRequest; response: EngineScopeOutlook }
  'settings.change': { request: unknown; response: DshReport }
  'settings.starts_at_login': { request: None; response: Switch }
  'spend.project': { request: ProjectRef; response: EngineProjectSpending }
  'spend.this_month': { request: None; response: SpendTotal }
  'task.cancel': { request: IDRequest; response: None }
  'update.apply': { request: UpdateRequest; response: UpdateStanding }
  'update.look': { request: None; response: UpdateStanding }
  'update.restart': { request: None; response: None }
  'update.status': { request: None; response: UpdateStanding }
  'worktrees.all': { request: None; response: AllWorktrees }
  'worktrees.of': { request: ProjectRef; response: Array<Worktree> | null }
  'worktrees.open': { request: WorktreeRequest; response: None }
}

export type AddRequest = {
  choices: Array<EngineChosenFolder> | null
}

export type AgentsSnippet = {
  id: string
  name: string
  file: string
  text: string
}

export type AllWorktrees = {
  by_slug: Record<string, Array<Worktree> | null> | null
}

export type AociProgram = {
  path: string
  version: string
  sha256: string
}

export type AociRule = {
  rule_id: string
  pattern: string
  pattern_kind: string
}

export type AociScopePlan = {
  enters: Array<string> | null
  leaves: Array<string> | null
  needs_approval: boolean
}

export type AociWrittenRule = AociRule & {
  action: string
  enabled: boolean
}

export type ApplyScopeRequest = ProjectRef & {
  tests_need_no_review?: boolean
}

export type AtlasCondition = {
  path: string
  state: AtlasFreshness
  alike?: number
  gone?: Array<string>
}

export type AtlasFreshness = 'fresh' | 'changed' | 'removed' | 'unknown'

export type AtlasItem = AtlasPlainEntry & {
  path: string
  size: number
}

export type AtlasPastEntry = AtlasPlainEntry & {
  at: string
  model?: string
  current: boolean
}

export type AtlasPlainChange = {
  path: string
  old?: AtlasPlainEntry
  new?: AtlasPlainEntry
  reused: boolean
}

export type AtlasPlainChanges = {
  entries: Array<AtlasPlainChange> | null
  can_undo: boolean
}

export type AtlasPlainEntry = {
  tags: IndexSpelled
  rank: number
  purpose: string
  related?: Array<string>
  offers?: string
  watch?: string
}

export type AttachConsentChange = {
  auto_update?: StoreAutoMode
  monthly_tokens?: number
  auto_account?: StoreAccount
  auto_offered?: boolean
}

export type AttachPlan = ScopeSurvey & {
  project: StoreProject
  already_attached: boolean
  resumes: boolean
  subfolder?: string
  nested: Array<GitNested> | null
  new_index: boolean
  entries: number
  locale: string
  locale_fixed: boolean
  creates: Array<string> | null
  appends: Array<string> | null
  copies_agents: boolean
  keeps_agents: boolean
  ignored: Array<string> | null
  rows: Array<DshFileDiff> | null
  skills: Array<string> | null
  exclude: Array<string> | null
  include: Array<string> | null
  no_estimate?: FaultError
}

export type AttachPreferences = AttachConsentChange & {
  entry?: StoreEntryMode
  profiles?: Array<string> | null
  paused?: boolean
  muted?: boolean
  schedule?: StoreSchedule
  reading?: StoreReading
  notes?: StoreNotesMode
  note_commands?: boolean
}

export type AttachRequest = ScopeChoices & {
  path: string
  entry?: StoreEntryMode
  profiles?: Array<string>
  locale?: string
}

export type Attached = {
  project: StoreProject
  status: StateStatus
  subfolder?: string
  tools: number
  problems: Array<FaultError | null> | null
}

export type AuthorConsent = AuthorOptions & {
  cost: AuthorCost
  choice: StoreModelChoice
}

export type AuthorCost = {
  entries: number
  reused: number
  removed: number
  requests: number
  bytes: number
  tokens: number
  minutes: number
  money?: StoreMoney
  learned_from?: number
}

export type AuthorOptions = {
  limit?: number
  rewrite?: Array<string>
  hint?: string
}

export type AuthorPlan = {
  status: StateStatus
  done: boolean
  cost: AuthorCost
  files: Array<string> | null
  skipped: Array<StoreObstacle> | null
  over_budget: boolean
  drafts: Array<AuthorWaitingEntry> | null
  account?: StoreAccount
  problem?: FaultError
  can_start: boolean
  prompt: string
  consent: AuthorConsent
}

export type AuthorProgress = {
  run_id: string
  started_at: string
  done: number
  total: number
  tokens: number
  stopping: boolean
}

export type AuthorResult = StoreRun & {
  drafts?: Array<AuthorWaitingEntry>
}

export type AuthorWaitingEntry = {
  path: string
  entry: string
}

export type BridgePart = {
  id: string
  label: I18nMessage
  on: boolean
  why: I18nMessage
  switchable: boolean
  detail?: string
}

export type BridgeReport = {
  dsh_version: string
  loaded_at?: string
  parts: Array<BridgePart> | null
}

export type ConfigureRequest = ProjectRef & AttachPreferences

export type ConnectionRef = ProjectRef & {
  home: string
  profile: string
}

export type DatabaseAcceptRequest = DatabaseRequest & {
  snapshot: string
}

export type DatabaseAffectedFile = {
  path: string
  distance: number
  via: Array<string> | null
  stale: boolean
}

export type DatabaseColumnChange = {
  name: string
  was?: string
  now?: string
}

export type DatabaseContact = {
  server_version: string
  tables: number
}

export type DatabaseDescription = {
  id: string
  engine: DatabaseServerKind
  database: string
  namespaces?: Array<string>
  host?: string
  port?: number
  user?: string
  tls?: DatabaseTLS
  authority?: string
  variable?: string
}

export type DatabaseDifference = 'unchanged' | 'new' | 'changed' | 'removed'

export type DatabaseForm = {
  settings: DatabaseDescription
  password?: string
  pasted?: string
}

export type DatabaseFormRequest = ProjectRef & {
  form: DatabaseForm
}

export type DatabaseGrants = {
  sql: string
}

export type DatabaseImpact = {
  ref: string
  name: string
  stale: boolean
  files: Array<DatabaseAffectedFile> | null
  total: number
  related: Array<DatabaseTable> | null
  complete: boolean
}

export type DatabaseKeyring = {
  problem?: FaultError
}

export type DatabaseLastCheck = {
  checked_at?: string
  problem?: FaultError
  snapshot?: string
  accepted: boolean
  tables: number
  new: number
  changed: number
  removed: number
  review?: Array<string>
  left_out?: Array<string>
}

export type DatabasePage = {
  snapshot: string
  total: number
  tables: Array<DatabaseTable> | null
}

export type DatabaseRequest = ProjectRef & {
  source: string
}

export type DatabaseServerKind = 'postgresql' | 'mysql' | 'opengauss'

export type DatabaseSource = {
  settings: DatabaseDescription
  state: DatabaseSourceState
  outcome: DatabaseLastCheck
}

export type DatabaseSourceState = 'not_connected' | 'disconnected' | 'unreachable' | 'needs_review' | 'waiting' | 'accepted'

export type DatabaseTLS = 'auto' | 'verify' | 'encrypt' | 'off'

export type DatabaseTable = {
  ref: string
  name: string
  change: DatabaseDifference
  parts?: Array<string>
  columns?: Array<DatabaseColumnChange>
}

export type DatabaseTableQuery = {
  filter?: string
  only_changed?: boolean
  offset?: number
  limit?: number
}

export type DatabaseTablesRequest = DatabaseRequest & {
  query: DatabaseTableQuery
}

export type DetachRequest = ProjectRef & {
  undo_setup: boolean
}

export type DiagnoseConnection = {
  home: string
  profile: string
  state: DiagnoseConnectionState
  ok: boolean
  summary: I18nMessage
  file?: string
  last_call?: string
  remedy?: DiagnoseRemedy
  remedy_label?: I18nMessage
  problem?: FaultError
}

export type DiagnoseConnectionState = 'in_use' | 'saved' | 'direct' | 'paused' | 'edited' | 'foreign' | 'disabled' | 'overridden' | 'missing' | 'program_missing' | 'clashing' | 'invalid' | 'failing' | 'pending' | 'unreadable'

export type DiagnoseRemedy = 'write' | 'retry' | 'restore' | 'reset' | 'adopt' | 'switch' | 'mend' | 'install_aoci' | 'open_file'

export type DiscoverHome = {
  path: string
  exists: boolean
  default: boolean
  chosen: boolean
  profiles: Array<string> | null
}

export type DshCandidate = {
  root: string
  name: string
  source: string
  file: string
}

export type DshFileDiff = {
  path: string
  diff: string
  problem?: FaultError
}

export type DshGoodCopy = DshFileDiff & {
  copied_at: string
}

export type DshReport = {
  problems: Array<FaultError | null> | null
}

export type DshWorkspace = {
  path: string
  title: string
  attached: boolean
}

export type EngineAddition = {
  path: string
  slug: string
  name: string
  failure?: FaultError
  problem?: FaultError
}

export type EngineAutoTerms = {
  account: StoreAccount
  monthly_tokens: number
  dearest_million?: StoreMoney
}

export type EngineChosenFolder = AttachRequest & {
  adopt?: boolean
}

export type EngineDatabaseReport = {
  project: EngineProjectStatus
  sources: Array<DatabaseSource> | null
}

export type EngineDiagnosis = {
  ok: boolean
  data_dir: string
  git: EngineTool
  aoci: EngineTool
  homes: Array<DiscoverHome> | null
  bridge: BridgeReport
  projects: Array<EngineProjectDiagnosis> | null
}

export type EngineMachine = {
  git: EngineTool
  homes: Array<DiscoverHome> | null
  workspaces: Array<DshWorkspace> | null
  importable: Array<DshCandidate> | null
}

export type EngineOverview = {
  aoci: AociProgram
  projects: Array<EngineProjectStatus> | null
}

export type EnginePreview = AttachPlan & {
  cost: AuthorCost
  reading: SpendReadingCost
}

export type EngineProjectDetail = {
  runs: Array<StoreRun> | null
  can_undo_setup: boolean
  has_panel: boolean
  prompt: string
}

export type EngineProjectDiagnosis = {
  slug: string
  name: string
  connections: Array<DiagnoseConnection> | null
  results_too_large: boolean
}

export type EngineProjectSpending = SpendReport & {
  weeks: Array<UsageWeek> | null
  reading: SpendReadingCost
}

export type EngineProjectStatus = StoreProject & StateStatus & {
  job?: AuthorProgress
  auto_hold?: FaultError
  shown_state: State
  look: StateLook
  needs_attention: boolean
  unsaved: boolean
}

export type EngineReadingChoice = {
  whole: SpendReadingCost
  brief: SpendReadingCost
  text: string
}

export type EngineScopeOutlook = ScopeOutlook & {
  cost: AuthorCost
}

export type EngineSnapshot = EngineOverview & {
  version: string
  os: string
  lang: I18nLang
  settings: StoreSettings
  release: ReleaseInstallation
  notices: Array<StoreNotice> | null
  tasks: Array<EngineTask> | null
  failures: Array<EngineTaskFailure> | null
  lack_password?: Array<SecretsAddressSetting>
  problem?: FaultError
}

export type EngineSwitched = {
  aoci: ReleaseInstalled
  changed: boolean
  previous: string
  worsened: Array<string> | null
  problems: Array<FaultError | null> | null
}

export type EngineTask = {
  id: string
  operation: string
  progress: ProgressUpdate
}

export type EngineTaskFailure = {
  id: string
  operation: string
  problem: FaultError | null
}

export type EngineTool = {
  path: string
  version: string
  problem?: FaultError
}

export type EngineWarnings = {
  connection?: DiagnoseConnection
  results_too_large: boolean
}

export type EngineWithdrawal = {
  undone: Array<StoreChange> | null
  kept: Array<StoreChange> | null
  problems: Array<FaultError | null> | null
}

export type FaultError = {
  code: string
  args?: Record<string, string>
  detail?: string
}

export type FileText = {
  text: string
}

export type FilesRequest = ProjectRef & {
  files: Array<string> | null
}

export type GitNested = {
  path: string
  root?: string
}

export type HistoryDriftKind = 'added' | 'changed' | 'removed'

export type HistoryEvidence = {
  run: StoreRun
  root: string
  aoci: AociProgram
  result: string
  findings: Array<string> | null
  drift: StateDrift
  tests: StateDrift
}

export type HistoryFileChange = {
  path: string
  kind: HistoryDriftKind
  old_size?: number
  new_size?: number
}

export type HistoryFileChanges = {
  run_id: string
  files: Array<HistoryFileChange> | null
  tests: Array<HistoryFileChange> | null
}

export type I18nLang = 'en' | 'zh'

export type I18nMessage = {
  key: string
  args?: Record<string, string>
}

export type IDRequest = {
  id: string
}

export type ImpactRequest = ProjectRef & {
  table: string
}

export type IndexSpelled = {
  layer: string
  module: string
  importance: string
  traits?: Array<string>
  scale: string
}

export type IndexedTablesRequest = ProjectRef & {
  query: DatabaseTableQuery
}

export type JobPlanRequest = ProjectRef & AuthorOptions

export type JobRef = ProjectRef & {
  run: string
}

export type JobRequest = ProjectRef & {
  consent: AuthorConsent
}

export type ModelEffort = {
  id: string
  name: string
}

export type ModelListedModel = {
  provider: string
  provider_name: string
  model: string
  name: string
  efforts: Array<ModelEffort> | null
}

export type ModelOffers = {
  offers: Array<ModelListedModel> | null
}

export type ModelRef = {
  model: string
}

export type None = Record<string, never>

export type NoteImportRequest = ProjectRef & {
  text: string
}

export type NotePublishRequest = ProjectRef & NotesContent

export type NoteRef = ProjectRef & {
  id: string
}

export type NoteSearchRequest = ProjectRef & NotesQuery

export type NoteVerifyRequest = NoteRef & {
  verdict: boolean
  evidence: string
}

export type NotesAuthor = {
  role: NotesRole
  name?: string
}

export type NotesBoundFile = {
  path: string
  changed?: boolean
  gone?: boolean
}

export type NotesConsequence = {
  status: NotesTrust
  invalidated: Array<string> | null
}

export type NotesContent = {
  kind: NotesKind
  title: string
  summary: string
  body: string
  files?: Array<string>
  basis?: Array<string>
  tags?: Array<string>
}

export type NotesFound = {
  notes: Array<NotesNote> | null
  more: number
  skipped: Array<NotesSkipped> | null
}

export type NotesImported = {
  notes: number
  verifications: number
  skipped: Array<NotesSkipped> | null
}

export type NotesKind = 'pitfall' | 'decision' | 'howto' | 'state'

export type NotesNote = {
  id: string
  status: NotesTrust
  kind: NotesKind
  title: string
  summary: string
  body: string
  files: Array<NotesBoundFile> | null
  basis: Array<string> | null
  tags: Array<string> | null
  team: boolean
  superseded: boolean
  by: NotesAuthor
  at: string
  verifications: Array<NotesVerification> | null
}

export type NotesQuery = {
  query?: string
  files?: Array<string>
  status?: NotesTrust
  limit?: number
}

export type NotesRole = 'agent' | 'person'

export type NotesSkipped = {
  file: string
  cause: FaultError | null
}

export type NotesTrust = 'verified' | 'proposed' | 'needs_verification' | 'stale' | 'draft' | 'refuted'

export type NotesVerification = {
  verdict: boolean
  evidence: string
  by: NotesAuthor
  at: string
}

export type PathRequest = {
  path: string
}

export type PollRequest = {
  seen: number
}

export type ProgressUpdate = {
  step: I18nMessage
  done: number
  total: number
}

export type ProjectPathRequest = ProjectRef & {
  path: string
}

export type ProjectRef = {
  project: string
}

export type Release = {
  version: string
  notes: string
  page: string
  published_at?: string
  untested: boolean
  links: ReleaseLinks
}

export type ReleaseGivenFile = {
  path?: string
  name?: string
  data?: string
}

export type ReleaseInstallation = {
  installed: ReleaseInstalled | null
  problem?: FaultError
  previous: string
  pinned: string
  folder: string
  user_folder: string
  found: Array<string> | null
  newer: Array<Release> | null
  looked_at?: string
  look_problem?: FaultError
  links: ReleaseLinks
  licence: string
  licence_url: string
}

export type ReleaseInstalled = AociProgram & {
  vouch: ReleaseVouch
  at: string
  failed_step?: string
}

export type ReleaseLinks = {
  archive: string
  sums: string
}

export type ReleaseOptions = {
  version?: string
  archive?: ReleaseGivenFile
  sums?: ReleaseGivenFile
  sha256?: string
  use?: string
  anyway?: boolean
  replace_foreign?: boolean
  per_user?: boolean
  trust_changed?: boolean
}

export type ReleaseVouch = 'verified' | 'supplied' | 'adopted'

export type RepairCombinePlan = {
  files: Array<string> | null
  one_sided: Array<string> | null
}

export type RepairGitStanding = {
  combined: boolean
  merging: boolean
}

export type RepairOrphan = {
  path: string
  renamed_to?: string
}

export type RepairPendingEdit = AociScopePlan & {
  added: Array<AociWrittenRule> | null
  removed: Array<AociWrittenRule> | null
  problem?: FaultError
}

export type RepairRestorePoint = {
  source: RepairVersionSource
  id: string
  at: string
  subject?: string
  branch?: string
  proposed: boolean
  entries: number
  replaces: Array<string> | null
}

export type RepairSavePlan = {
  message: string
  files: Array<string> | null
}

export type RepairSaved = {
  commit: string
  said?: string
}

export type RepairVersionSource = 'backup' | 'git' | 'replaced'

export type RestoreRequest = ProjectRef & {
  source: RepairVersionSource
  id: string
}

export type ResultSizeRequest = ProjectRef & {
  chunk_tokens?: number
  maintain_bytes?: number
}

export type ResultsizeDial = {
  value: number
  min: number
  max: number
}

export type ResultsizeDials = {
  chunk_tokens: ResultsizeDial
  maintain_bytes?: ResultsizeDial
  too_high: boolean
}

export type RunRequest = ProjectRef & {
  run_id: string
}

export type SaveRequest = ProjectRef & {
  message: string
}

export type SavedFile = {
  path: string
}

export type ScopeAdjustment = {
  leave_out?: Array<string>
  take_in?: Array<string>
  private?: Array<string>
  searchable?: Array<string>
  tests_need_no_review?: boolean
}

export type ScopeChoices = {
  exclude?: Array<string>
  include?: Array<string>
}

export type ScopeFolder = {
  path: string
  files: number
  lines: number
  unsent: number
}

export type ScopeGeneratedFile = {
  path: string
  included: boolean
}

export type ScopeOutlook = ScopeSize & {
  folders: Array<ScopeFolder> | null
  left_out_folders: Array<string> | null
  left_out_files: Array<string> | null
  private: Array<string> | null
  tests_need_review: boolean
  enters: Array<string> | null
  leaves: Array<string> | null
  needs_approval: boolean
  problem?: FaultError
}

export type ScopeRequest = ProjectRef & ScopeAdjustment

export type ScopeSize = {
  index_tokens: number
  token_budget: number
  over_budget: boolean
}

export type ScopeSurvey = ScopeSize & {
  files: number
  lines: number
  folders: Array<ScopeFolder> | null
  generated: Array<ScopeGeneratedFile> | null
  secret: Array<string> | null
}

export type SearchClue = {
  signal: string
  detail?: string
}

export type SearchHit = {
  path: string
  symbol?: string
  start_line: number
  end_line: number
  excerpt: string
  excerpt_line: number
  why: Array<SearchClue> | null
  entry?: string
}

export type SearchHits = {
  results: Array<SearchHit> | null
  not_covered?: Array<string>
}

export type SearchRequest = ProjectRef & {
  query: string
  limit?: number
}

export type SecretsAddressSetting = 'proxy' | 'mirror'

export type ShowRequest = {
  page: string
}

export type SpendMonth = SpendTotal & {
  month: string
}

export type SpendPrice = {
  model: string
  currency: StoreCurrency
  input: number
  cached: number
  output: number
  half_off_peak: boolean
  date: string
  own: boolean
}

export type SpendPriceList = {
  currency: StoreCurrency
  prices: Array<SpendPrice> | null
}

export type SpendReadingCost = {
  tokens: number
  money?: StoreMoney
}

export type SpendReport = {
  months: Array<SpendMonth> | null
}

export type SpendTokens = {
  input: number
  cached: number
  output: number
}

export type SpendTotal = SpendTokens & {
  jobs: number
  written: number
  reused: number
  automatic: number
  money?: StoreMoney
  unpriced: number
}

export type State = 'unreachable' | 'broken' | 'busy' | 'needs_review' | 'needs_index' | 'drifted' | 'unchecked' | 'not_on_branch' | 'aligned'

export type StateAction = '' | 'check' | 'build_index' | 'update_index' | 'finish_setup' | 'review_tests' | 'review_scope' | 'change_scope' | 'review_database' | 'remove_orphans' | 'restore_index' | 'combine_indexes' | 'show_index' | 'adopt_index' | 'copy_prompt' | 'locate_folder' | 'trust_folder' | 'get_git' | 'repair_aoci'

export type StateDrift = {
  added: Array<string> | null
  changed: Array<string> | null
  removed: Array<string> | null
  added_total: number
  changed_total: number
  removed_total: number
}

export type StateLook = 'bad' | 'review' | 'drift' | 'accent' | 'idle' | 'good'

export type StateStatus = {
  state: State
  summary: I18nMessage
  problem?: FaultError
  next: StateAction
  alarm: boolean
  drift: StateDrift
  entries: number
  files: number
  built?: boolean
  database_review?: Array<string>
  database_problems?: Record<string, FaultError | null>
  index_hash?: string
  landmarks?: Array<string>
  uncommitted: boolean
  edits_since_check: number
  run_id?: string
  started_at?: string
  checked_at?: string
  since?: string
  busy_since?: string
  scheduled_at?: string
  nights?: Record<string, State>
}

export type StoreAccount = {
  choice: StoreModelChoice
  name: I18nMessage
}

export type StoreAutoMode = 'off' | 'nightly' | 'quiet'

export type StoreChange = {
  kind: StoreChangeKind
  target: string
  id?: string
  project?: string
  at: string
  data?: unknown
}

export type StoreChangeKind = 'row' | 'kept_row' | 'patch_file' | 'file' | 'autostart' | 'identity' | 'secret' | 'aoci' | 'git_trust'

export type StoreCure = 'leave_out' | 'upgrade_aoci'

export type StoreCurrency = 'CNY' | 'USD'

export type StoreDSHSettings = {
  homes: Array<string> | null
  tool_timeout_seconds: number
  bridge: boolean
  bridge_untested: boolean
  tell_changes_over: number
}

export type StoreEntryMode = 'shared' | 'direct'

export type StoreGuide = {
  step: string
  done: boolean
}

export type StoreJobSettings = {
  requests_at_once: number
  model: StoreModelChoice
  currency: string
}

export type StoreModelChoice = {
  provider: string
  model: string
  reasoning_effort?: string
}

export type StoreMoney = {
  amount: number
  currency: StoreCurrency
}

export type StoreMonitorSettings = {
  paused: boolean
  snoozed_until?: string
  added_or_removed: number
  changed: number
  quiet_minutes: number
}

export type StoreNetworkSettings = {
  check_releases: boolean
  proxy: string
  mirror: string
}

export type StoreNotesMode = 'off' | 'private' | 'team'

export type StoreNotice = {
  id: string
  at: string
  message: I18nMessage
}

export type StoreObstacle = {
  path: string
  cause: FaultError | null
  cure: StoreCure
}

export type StoreProject = StoreStandingConsent & {
  slug: string
  name: string
  root: string
  attached_at: string
  entry: StoreEntryMode
  profiles: Array<string> | null
  paused: boolean
  muted: boolean
  schedule: StoreSchedule
  reading?: StoreReading
  notes?: StoreNotesMode
  note_commands?: boolean
  save_message?: string
  moved_from?: StoreWhereabouts
}

export type StoreReading = 'whole' | 'brief'

export type StoreReckoning = {
  input: number
  output: number
  seconds: number
}

export type StoreRun = {
  id: string
  project: string
  kind: StoreRunKind
  trigger: StoreTrigger
  started_at: string
  duration_ms: number
  state?: State
  problem?: FaultError
  added?: number
  changed?: number
  removed?: number
  entries?: number
  files?: number
  written?: number
  index_hash?: string
  aoci_version?: string
  conversation?: string
  model?: string
  drafted?: number
  reused?: number
  tokens?: number
  input_tokens?: number
  cached_tokens?: number
  output_tokens?: number
  reasoning_effort?: string
  reckoned?: StoreReckoning
  money?: StoreMoney
  rewrite?: boolean
  undoes?: string
  refused?: Array<StoreObstacle>
}

export type StoreRunKind = 'check' | 'job' | 'update'

export type StoreSchedule = {
  off: boolean
  hour: number
  minute: number
  days: Array<number> | null
}

export type StoreSettings = {
  language: string
  theme: string
  guide: StoreGuide
  start_at_login: boolean
  monitor: StoreMonitorSettings
  network: StoreNetworkSettings
  dsh: StoreDSHSettings
  jobs: StoreJobSettings
}

export type StoreStandingConsent = {
  auto_update?: StoreAutoMode
  monthly_tokens?: number
  auto_account?: StoreAccount
  auto_since?: string
  auto_offered?: boolean
}

export type StoreTrigger = 'person' | 'schedule' | 'edits' | 'agent' | 'retry' | 'auto'

export type StoreWhereabouts = {
  root: string
  landmarks?: Array<string>
}

export type Switch = {
  on: boolean
}

export type UpdateRequest = {
  version: string
}

export type UpdateStanding = {
  enabled: boolean
  version: string
  available: string
  notes: string
  installed: string
  looked_at?: string
  look_problem?: FaultError
}

export type UsageWeek = {
  monday: string
  overviews: number
  searches: number
  updates: number
}

export type View = EngineSnapshot & {
  revision: number
  warnings: Record<string, EngineWarnings> | null
}

export type WithdrawRequest = {
  keep_direct: boolean
}

export type Worktree = {
  root: string
  branch: string
  has_index: boolean
}

export type WorktreeRequest = ProjectRef & {
  root: string
}

export const stateLooks = {"aligned":"good","broken":"bad","busy":"accent","drifted":"drift","needs_index":"accent","needs_review":"review","not_on_branch":"idle","unchecked":"idle","unreachable":"bad"} as const
