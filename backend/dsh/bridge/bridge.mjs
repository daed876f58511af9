// AOCI Tray's plugin for DSH. It must never stop DSH or damage a conversation, so it requires no
// service, starts each part only when that part's service appears, and on any surprise passes
// DSH's own value through.
//
// It is one file because DSH loads it by its path. First come the table of parts and what they
// share, and then each part under a heading of its own.
import { execFile } from 'node:child_process'
import { createHash, randomUUID } from 'node:crypto'
import fs from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { fileURLToPath } from 'node:url'

/** @import { Agent, Assembly, Block, Config, Context, Message, Part, Project, Recovery, Safely, Session, SessionEvent, Start } from './types.js' */

export const name = 'aoci-tray-bridge'

const TESTED = ['0.1.0-rc.8']
const SHARED = 'mcp__aoci-tray__'

/** @type {Part[]} */
const PARTS = [
  { id: 'section', service: 'systemPrompt', start: startSection },
  { id: 'filter', service: 'tools', start: startFilter },
  { id: 'summaries', service: 'llm', start: startSummaries, altersMessages: true },
  { id: 'reload', service: 'agents', start: startReload, altersMessages: true },
  { id: 'commands', service: 'tools', start: startCommands },
  { id: 'brief', service: 'systemPrompt', start: startBrief },
  { id: 'changes', service: 'agents', start: startChanges, altersMessages: true },
]

/** Starts the parts, and keeps bridge.json saying how each fares. @param {Context} ctx @param {Config} [config] */
export function apply(ctx, config) {
  const dataDir = config?.dataDir
  if (typeof dataDir !== 'string') return
  const version = attempt(dshVersion) ?? ''
  const tested = TESTED.includes(version)
  /** @type {Record<string, {why: string, detail?: string}>} */
  const parts = {}
  const report = { dsh_version: version, loaded_at: new Date(), parts }
  /** @param {string} id @param {string} why @param {unknown} [error] */
  const note = (id, why, error) => {
    parts[id] = { why, detail: error instanceof Error ? error.message.slice(0, 200) : undefined }
    attempt(() => save(path.join(dataDir, 'bridge.json'), report))
  }
  const projects = new Projects(dataDir, ctx, config?.program)
  for (const { id, service, altersMessages, start } of PARTS) {
    const risky = altersMessages && !tested
    if (risky && !config?.untested) {
      note(id, 'untested')
      continue
    }
    /** @type {Safely} */
    const safely = work => {
      try {
        return work()
      } catch (error) {
        note(id, 'failed', error)
      }
    }
    note(id, 'no_hook')
    safely(() => ctx.inject([service], scope => safely(() => {
      start(scope, projects, safely)
      note(id, risky ? 'switched_on' : 'available')
    })))
  }
}

// ---- Which project a conversation is in

/** The attached projects, read afresh each time so that attaching needs no reload. */
export class Projects {
  /** @type {Project[] | undefined} */
  #last
  #ctx
  /** @param {string} dataDir @param {Context} ctx @param {string} [program] AOCI Tray itself. */
  constructor(dataDir, ctx, program) {
    this.dataDir = dataDir
    this.program = program
    this.#ctx = ctx
  }

  /** @param {string} file */
  read(file) {
    const document = JSON.parse(new TextDecoder().decode(fs.readFileSync(path.join(this.dataDir, file))))
    if (document.format > 1) throw new Error(`${file} has a newer format`)
    return document.projects
  }

  /** The projects that this profile is to have. */
  all() {
    return this.#listed().filter(project => this.#isOffered(project))
  }

  /** The last readable list stands in for a damaged one. @returns {Project[]} */
  #listed() {
    try {
      this.#last = /** @type {Project[]} */ ([...this.read('projects.json') ?? []])
    } catch (error) {
      if (!this.#last) throw error
    }
    return this.#last
  }

  /** @param {Project} project */
  #isOffered({ paused, profiles }) {
    return !paused && (!profiles?.length || profiles.includes(this.#profile()))
  }

  /** Early releases know only the running profile's folder. */
  #profile() {
    return this.#ctx.get('profileContext')?.name ?? path.basename(fileURLToPath(this.#ctx.baseUrl))
  }

  /** @param {string} place */
  containing(place) {
    const project = projectAt(place, this.#listed())
    return project && this.#isOffered(project) ? project : undefined
  }

  /** In later releases a conversation can move, as into a worktree. @param {Agent | undefined} agent */
  folderOf(agent) {
    return agent && (this.#ctx.get('workingDirectory')?.get(agent.session) ?? agent.session.header.cwd)
  }

  /** @param {Agent | undefined} agent */
  of(agent) {
    const folder = this.folderOf(agent)
    return folder ? this.containing(folder) : undefined
  }
}

/**
 * A repository nested in a project is not that project. A worktree is its project with another root.
 * @param {string} place @param {Project[]} listed @returns {Project | undefined}
 */
function projectAt(place, listed) {
  for (let dir = real(path.resolve(place)); ; dir = path.dirname(dir)) {
    const project = listed.find(({ root }) => samePlace(root, dir))
    if (project) return project
    if (fs.existsSync(path.join(dir, '.git'))) return asWorktree(dir, listed)
    if (dir === path.dirname(dir)) return
  }
}

/** The rule of backend/worktree, which explains Git's files. @param {string} root @param {Project[]} listed */
function asWorktree(root, listed) {
  const records = follow(root, '.git')
  const common = follow(records, 'commondir')
  const wayBack = follow(records, 'gitdir')
  if (!common || !wayBack || !samePlace(wayBack, path.join(root, '.git'))) return
  const main = listed.find(project => samePlace(path.join(project.root, '.git'), common))
  const owner = main ?? listed.find(project => samePlace(commonDir(project.root), common))
  // A project's own row runs aoci in the main folder, so a worktree always uses the shared one.
  return owner && { ...owner, root, mainRoot: owner.root, entry: 'shared' }
}

/** The Git folder that all checkouts of one repository share. @param {string} root */
function commonDir(root) {
  const own = follow(root, '.git') ?? real(path.join(root, '.git'))
  return follow(own, 'commondir') ?? own
}

/** The place that one of Git's one-line files names. @param {string | undefined} folder @param {string} file */
function follow(folder, file) {
  if (!folder) return
  const line = attempt(() => fs.readFileSync(path.join(folder, file), 'utf8'))
  const target = line?.replace(/^gitdir: |[\r\n]+$/g, '')
  return target ? real(path.resolve(folder, target)) : undefined
}

/** Follows links as far as the path exists, as the gateway does. @param {string} place @returns {string} */
function real(place) {
  const parent = path.dirname(place)
  return attempt(() => fs.realpathSync.native(place)) ?? (parent === place ? place : path.join(real(parent), path.basename(place)))
}

/** @param {string} root @param {string} dir */
function samePlace(root, dir) {
  // Windows has two names for the WSL share, and a mapped drive resolves to its share.
  const plain = (/** @type {string} */ p) => p.replace(/^\\\\wsl\.localhost\\/i, () => '\\\\wsl$\\')
  const spellings = process.platform === 'win32' ? [root, real(root)] : [root]
  return spellings.some(spelling => path.relative(plain(spelling), plain(dir)) === '')
}

// ---- What several parts use

// In milliseconds: how long a conversation waits for our program, and how long that may run.
const PATIENCE = 10_000
const LONGEST_RUN = 120_000

/**
 * Runs AOCI Tray, and gives what it prints. A failure is reported, and gives undefined.
 * The input goes through a pipe, so that no secret is ever in a file or on a command line.
 * @param {string[]} args @param {object} input @param {Projects} projects @param {Safely} safely
 * @returns {Promise<string | undefined>}
 */
function runTray(args, input, projects, safely) {
  const options = { env: { ...process.env, AOCI_TRAY_HOME: projects.dataDir }, timeout: LONGEST_RUN, windowsHide: true }
  return new Promise((resolve, reject) => {
    const child = execFile(projects.program ?? '', args, options, (error, stdout, stderr) => {
      if (error) reject(stderr ? new Error(stderr) : error)
      else resolve(stdout)
    })
    child.stdin?.on('error', () => {})
    child.stdin?.end(JSON.stringify(input))
  }).catch(error => safely(() => { throw error }))
}

/** Gives undefined for an answer that is late. @template T @param {Promise<T>} answer @returns {Promise<T | undefined>} */
function inTime(answer) {
  return Promise.race([answer, new Promise(resolve => setTimeout(resolve, PATIENCE).unref())])
}

/**
 * Keeps one value for each conversation, made when it is first asked for.
 * @template T @param {(session: Session) => T} make @returns {(session: Session) => T}
 */
function perSession(make) {
  /** @type {WeakMap<Session, T>} */
  const values = new WeakMap()
  return session => {
    const value = values.get(session) ?? make(session)
    values.set(session, value)
    return value
  }
}

const directPrefix = (/** @type {Project} */ project) => `mcp__aoci-${project.slug}__`

/** @param {string} text */
function shortHash(text) {
  return createHash('sha256').update(text).digest('hex').slice(0, 16)
}

/** @param {string} text @param {string} kind @returns {Message} */
function userMessage(text, kind) {
  return { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source: { kind } }
}

/** @returns {string} */
function dshVersion() {
  return createRequire(fs.realpathSync(process.argv[1] ?? ''))('@deepseek-ai/dsh-app-boot/package.json').version
}

/** @param {string} file @param {unknown} value */
function save(file, value) {
  const draft = `${file}.${process.pid}.tmp`
  fs.writeFileSync(draft, JSON.stringify(value), { mode: 0o600 })
  fs.renameSync(draft, file)
}

/** @template T @param {() => T} work */
function attempt(work) {
  try {
    return work()
  } catch {
    return undefined
  }
}

// ---- section: the system prompt says which project a conversation is in, and how to read it

const READ_WHOLE = 'Read aoci_rules and aoci_overview before you work.'
const READ_BRIEF = 'The person chose that you work from its brief, repo_search, aoci_search and single entries from aoci_get_entries. ' +
  'So read aoci_overview only if they ask, whatever AGENTS.md says, and aoci_rules only before you write entries. ' +
  'If no brief follows this, call aoci_brief first.'

/** @type {Start} */
function startSection(ctx, projects, safely) {
  // Written once a conversation: a prompt that changed would void the provider's cache.
  const writtenFor = perSession(() => ({ key: '', text: '' }))
  /** @param {Agent | undefined} agent */
  const textFor = agent => {
    const project = projects.of(agent)
    if (!agent || !project) return ''
    const written = writtenFor(agent.session)
    const key = `${project.reading} ${project.slug} ${project.entry} ${project.root}`
    if (written.key !== key) Object.assign(written, { key, text: section(project, projects) })
    return written.text
  }
  ctx.systemPrompt.section({ name, order: 150, text: ({ agent }) => safely(() => textFor(agent)) ?? '' })
}

/** @param {Project} project @param {Projects} projects */
function section(project, projects) {
  const place = project.mainRoot ? aboutWorktree(project) : aboutProject(project, projects)
  const reading = project.reading === 'brief' ? READ_BRIEF : READ_WHOLE
  const text = `${place} ${reading} After changing files, finish with aoci_maintain and aoci_update_entry. The aoci-cognition skill has the steps.`
  // DSH reads {{name}} in a section as a variable, and fails the request if there is none.
  return text.replaceAll('{', '\\u007b')
}

/** @param {Project} project @param {Projects} projects */
function aboutProject(project, projects) {
  const status = attempt(() => projects.read('states.json')[project.slug])
  const tools = project.entry === 'direct' ? `${directPrefix(project)}*` : `${SHARED}*, with project "${project.slug}"`
  const { added_total: added = 0, changed_total: changed = 0, removed_total: removed = 0 } = status?.drift ?? {}
  let state = status?.state ?? 'unchecked'
  if (state === 'needs_index') state += ` (${status.entries} of ${status.files} files have an entry)`
  else if (added + changed + removed > 0) state += ` (files: ${added} added, ${changed} changed, ${removed} removed)`
  return `This conversation is in the AOCI project "${project.slug}", at ${JSON.stringify(project.root)}. Its tools are ${tools}. ` +
    `When the conversation began, its index was ${state}.`
}

/** The stored state is the main folder's, so none is given. @param {Project} project */
function aboutWorktree({ slug, root }) {
  return `This conversation is in a worktree of the AOCI project "${slug}". Its tools are ${SHARED}*, or the skill's shell commands where those are not listed. ` +
    `Give them project ${JSON.stringify(root)}, never the slug: they then use this worktree's own files and copy of the index.`
}

// ---- brief: the brief follows the section, for a project that is read that way

/** @type {Start} */
function startBrief(ctx, projects, safely) {
  // Asked for once a conversation, like the section.
  const askedFor = perSession(() => /** @type {{root?: string, text?: Promise<string | undefined>}} */ ({}))
  /** @param {Agent | undefined} agent */
  const briefOf = agent => {
    const project = projects.of(agent)
    if (!agent || project?.reading !== 'brief') return
    const asked = askedFor(agent.session)
    if (asked.root !== project.root) {
      asked.root = project.root
      asked.text = inTime(runTray(['bridge', 'brief', '--', project.root], {}, projects, safely))
    }
    return asked.text
  }
  ctx.on('system-prompt/assemble', async (_assembly, context, next) => {
    const brief = await safely(() => briefOf(context.agent))
    const assembly = await next()
    if (!brief) return assembly
    return safely(() => withBrief(assembly, brief)) ?? assembly
  })
}

/**
 * The brief goes in as a variable, because DSH leaves the braces in a variable's value alone.
 * @param {Assembly} assembly @param {string} brief @returns {Assembly}
 */
function withBrief(assembly, brief) {
  if (!assembly.variables) throw new Error('the prompt has no variables')
  const sections = assembly.sections.map(section => section.name === name ? { ...section, text: `${section.text}\n\n{{aoci_brief}}` } : section)
  return { ...assembly, sections, variables: { ...assembly.variables, aoci_brief: brief } }
}

// ---- filter: a conversation sees and reaches only its own project's tools

/** @type {Start} */
function startFilter(ctx, projects, safely) {
  const masks = new ToolMasks(ctx, projects)
  ctx.effect(() => () => masks.liftAll())
  ctx.on('agent/disposed', ({ agent }) => safely(() => masks.lift(agent)))
  // Later releases settle a step's tools before any hook of that step runs, so we act just before it.
  ctx.on('session/event', (session, event) => safely(() => {
    const stepMayFollow = event.type === 'turn/start' || event.type === 'step/end'
    const agent = stepMayFollow && ctx.get('agents')?.get(session.id)
    if (agent) masks.update(agent)
  }))
  ctx.on('tools/pre-execute', (call, next) => {
    const reason = safely(() => refusal(call.name, call.arguments?.project, call.agent, projects))
    return reason ? { kind: 'deny', reason } : next()
  })
}

/** Hides from each agent the tools that are not for its project. */
class ToolMasks {
  /** @type {Map<Agent, {hidden: string, lift: () => void}>} */
  #masks = new Map()
  /** @param {Context} ctx @param {Projects} projects */
  constructor(ctx, projects) {
    this.ctx = ctx
    this.projects = projects
  }

  /** @param {Agent} agent */
  update(agent) {
    const deny = toHide(this.ctx.tools.schemas().map(tool => tool.name), agent, this.projects)
    const hidden = deny.join()
    if (hidden === (this.#masks.get(agent)?.hidden ?? '')) return
    this.lift(agent)
    if (deny.length > 0) this.#masks.set(agent, { hidden, lift: agent.ctx.tools.restrict({ deny }) })
  }

  /** @param {Agent} agent */
  lift(agent) {
    const mask = this.#masks.get(agent)
    this.#masks.delete(agent)
    mask?.lift()
  }

  /** A mask belongs to its agent, and would outlive this plugin. */
  liftAll() {
    for (const agent of this.#masks.keys()) attempt(() => this.lift(agent))
  }
}

/** @param {string[]} tools @param {Agent} agent @param {Projects} projects */
function toHide(tools, agent, projects) {
  if (!projects.folderOf(agent)) return []
  const own = projects.of(agent)
  // For a worktree, its own project's row is among them.
  const others = projects.all().filter(project => project.root !== own?.root).map(directPrefix)
  return tools.filter(tool => {
    if (!tool.startsWith(SHARED)) return others.some(prefix => tool.startsWith(prefix))
    // A project with a row of its own needs only those shared tools that the row lacks.
    return !own || (!own.mainRoot && tools.includes(directPrefix(own) + tool.slice(SHARED.length)))
  })
}

/**
 * Says why a call may not be made, or gives undefined.
 * @param {string} tool @param {unknown} argument @param {Agent | undefined} agent @param {Projects} projects
 */
function refusal(tool, argument, agent, projects) {
  if (!tool.startsWith('mcp__aoci-') || !projects.folderOf(agent)) return
  const named = projectOfCall(tool, argument, projects)
  const own = projects.of(agent)
  // A call that names no attached project goes on to the server, which says how to attach one.
  if (!named || (own && samePlace(own.root, named.root))) return
  if (own && (own.mainRoot || named.slug === own.slug)) {
    return `That call is for another folder's index. Use ${SHARED}* with project ${JSON.stringify(own.root)}.`
  }
  return `That call is for another project. ${own ? `This conversation can reach only "${own.slug}".` : 'This conversation is in no AOCI project.'}`
}

/** @param {string} tool @param {unknown} argument @param {Projects} projects */
function projectOfCall(tool, argument, projects) {
  if (!tool.startsWith(SHARED)) return projects.all().find(project => tool.startsWith(directPrefix(project)))
  if (typeof argument !== 'string') return
  if (path.isAbsolute(argument)) return projects.containing(argument)
  return projects.all().find(project => project.slug === argument)
}

// ---- summaries: index text stays out of the summary that DSH makes of a long conversation

const INDEX_TOOLS = 'aoci_(overview|get_entries|search|header|maintain|update_entry|impact|brief|changes)'
const INDEX_TOOL = new RegExp(`^mcp__.+__${INDEX_TOOLS}$`)
const INDEX_BY_OTHER_MEANS = new RegExp(`(call\\s+|__)${INDEX_TOOLS}\\b|aoci(\\.\\w+)?\\.txt`)
const READERS = ['read', 'grep', 'bash', 'pwsh', 'run_code', 'str_replace_editor']

/** @type {Start} */
function startSummaries(ctx, _projects, safely) {
  ctx.on('llm/stream', (request, next) => {
    safely(() => {
      if (request.purpose === 'compaction') request.messages = withoutIndex(request.messages)
    })
    return next()
  })
}

/** @param {Block} block */
function readsIndex({ type, name = '', arguments: args = '' }) {
  if (type !== 'tool-call') return false
  return INDEX_TOOL.test(name) || (READERS.includes(name) && INDEX_BY_OTHER_MEANS.test(args))
}

/** Replaces index text with receipts, in copies. @param {Message[]} messages @returns {Message[]} */
function withoutIndex(messages) {
  const blocks = (/** @type {Message} */ message) => Array.isArray(message.content) ? message.content : []
  const calls = new Map(messages.flatMap(blocks).filter(readsIndex).map(call => [call.id, call.name]))
  /** @template {Message | Block} T @param {T} result @returns {T} */
  const receipt = result => {
    const hash = shortHash(JSON.stringify(result.content ?? ''))
    const text = `[AOCI receipt: index text from ${calls.get(result.toolCallId)} is withheld (sha256 ${hash}). Do not summarise it; it will be read again.]`
    return { ...result, content: [{ type: 'text', text }] }
  }
  /** @param {Block} block */
  const clean = block => {
    if (block.type === 'tool-result' && calls.has(block.toolCallId)) return receipt(block)
    if (block.type === 'tool-call' && calls.has(block.id)) return { ...block, arguments: '{}' }
    return block
  }
  return messages.map(message => {
    // Early releases nest results in user messages; later ones give them a role.
    if (message.role === 'tool' && calls.has(message.toolCallId)) return receipt(message)
    if (!blocks(message).some(block => calls.has(block.id ?? block.toolCallId))) return message
    // An adapter's replay state could bring the original arguments back.
    const { replayState: _, ...source } = message.source ?? {}
    return { ...message, source, content: blocks(message).map(clean) }
  })
}

// ---- reload: after such a summary, the conversation is asked to read the index again

// Later session formats refuse the bare kind 'plugin'.
const RELOAD_SOURCE = `plugin:${name}`
// A reload can itself fill the context. These limits on one turn end that circle.
const RELOADS_PER_TURN = { 'compaction/prune': 1, 'compaction/summary': 3 }

/** @type {Start} */
function startReload(ctx, projects, safely) {
  const reloadsOf = perSession(session => new Reloads(projects.dataDir, session))
  ctx.on('session/event', (session, event) => safely(() => reloadsOf(session).see(event)))
  // First in line, so that next() includes a compaction made for this very step.
  ctx.on('agent/pre-step', async ({ agent }, next) => {
    const decision = await next()
    return safely(() => {
      const project = projects.of(agent)
      if (!project || decision.kind !== 'enter') return
      const event = reloadsOf(agent.session).due()
      if (!event) return
      return { ...decision, messages: [...decision.messages, reloadMessage(project, `${agent.session.id}-${event.seq}`)] }
    }) ?? decision
  }, { prepend: true })
}

/**
 * Knows whether a conversation must read the index again. A reload that is due is noted in a file
 * until DSH has logged our message, so that it is neither lost nor repeated when DSH restarts.
 */
class Reloads {
  #file
  /** @type {SessionEvent | undefined} */
  #pending
  #thisTurn = 0
  /** @param {string} dataDir @param {Session} session */
  constructor(dataDir, session) {
    this.#file = path.join(dataDir, 'dsh-use', `reload.${shortHash(session.id)}`)
    this.#pending = attempt(() => JSON.parse(fs.readFileSync(this.#file, 'utf8')))
  }

  /** @param {SessionEvent} event */
  see({ type, seq, data }) {
    if (type === 'turn/start') this.#thisTurn = 0
    if (type === 'compaction/summary' || (type === 'compaction/prune' && !this.#pending)) {
      this.#pending = { type, seq }
      fs.mkdirSync(path.dirname(this.#file), { recursive: true })
      save(this.#file, this.#pending)
    }
    if (type === 'user/message' && data?.source?.kind === RELOAD_SOURCE) {
      this.#pending = undefined
      fs.rmSync(this.#file, { force: true })
    }
  }

  due() {
    const event = this.#pending
    if (!event || this.#thisTurn >= RELOADS_PER_TURN[/** @type {keyof typeof RELOADS_PER_TURN} */ (event.type)]) return
    this.#pending = undefined
    this.#thisTurn++
    return event
  }
}

/** @param {Project} project @param {string} eventId */
function reloadMessage(project, eventId) {
  const step = project.reading === 'brief'
    ? 'The person chose the brief, so do not read aoci_overview: get again the entries that you need, and aoci_brief if your prompt has none.'
    : `Call aoci_rules, then read all of aoci_overview with refresh_reasons ["context_compaction"] and refresh_event_id "${eventId}".`
  return userMessage(`AOCI: this conversation was compacted, and what you read of the index is no longer whole. ${step} Then go on with the task.`, RELOAD_SOURCE)
}

// ---- changes: a conversation is told which files others have changed under it

const NOTICE_SOURCE = `plugin:${name}-changes`
// Any other tool may write, so what changes while it runs is the conversation's own work.
const NEVER_WRITES = /^(read|grep|glob|skill|todo_write|ask_user\w*|web_\w+|mcp__aoci-.+)$/

/** @type {Start} */
function startChanges(ctx, projects, safely) {
  const changesOf = perSession(session => new Changes(session, projects, safely))
  ctx.on('session/event', (session, event) => safely(() => changesOf(session).see(event)))
  ctx.on('tools/pre-execute', (call, next) => {
    safely(() => call.agent && changesOf(call.agent.session).toolStarts(call.name))
    return next()
  })
  ctx.on('tools/result', call => void safely(() => call.agent && changesOf(call.agent.session).toolEnds(call.name)))
  ctx.on('agent/turn-stopping', async ({ agent }) => void await safely(() => changesOf(agent.session).settle(agent)))
  ctx.on('agent/pre-step', async ({ agent }, next) => {
    const decision = await next()
    const notices = await safely(() => decision.kind === 'enter' ? changesOf(agent.session).due(agent) : undefined)
    return safely(() => {
      // A notice goes with other messages: alone, it would keep a finished turn going.
      const canTell = notices?.length && decision.kind === 'enter' && decision.messages.length > 0
      return canTell ? { ...decision, messages: [...decision.messages, ...notices] } : decision
    }) ?? decision
  })
}

/**
 * Learns from AOCI Tray what others have changed under one conversation. AOCI Tray looks at the
 * files; we tell it when the conversation's own tools were at work.
 */
class Changes {
  /** The end of each stretch of work, by its start. @type {Map<number, number>} */
  #working = new Map()
  /** @type {number | undefined} */
  #workingSince
  #turnBegins = true
  /** They are offered until DSH has logged them, so that a cancelled step loses none. @type {Message[]} */
  #notices = []
  /** One look at a time. @type {Promise<unknown> | undefined} */
  #looking
  /** @param {Session} session @param {Projects} projects @param {Safely} safely */
  constructor(session, projects, safely) {
    this.session = session
    this.projects = projects
    this.safely = safely
  }

  /** @param {SessionEvent} event */
  see({ type, data }) {
    if (type === 'turn/start') this.#turnBegins = true
    if (type === 'step/end') this.#workingSince = undefined
    if (type === 'user/message' && data?.source?.kind === NOTICE_SOURCE) this.#notices.shift()
  }

  /** @param {string} tool */
  toolStarts(tool) {
    if (!NEVER_WRITES.test(tool)) this.#workingSince ??= Date.now()
  }

  /** @param {string} tool */
  toolEnds(tool) {
    if (this.#workingSince && !NEVER_WRITES.test(tool)) this.#working.set(this.#workingSince, Date.now())
  }

  /** The notices to send with the next step. @param {Agent} agent */
  due(agent) {
    const looked = this.#turnBegins ? this.#look(agent, false) : undefined
    this.#turnBegins = false
    return Promise.resolve(looked).then(() => [...this.#notices])
  }

  /** Puts a turn's work on record, so that it is still known as its own when DSH has restarted. @param {Agent} agent */
  settle(agent) {
    return this.#working.size > 0 ? this.#look(agent, true) : undefined
  }

  /** @param {Agent} agent @param {boolean} ending */
  #look(agent, ending) {
    const project = this.projects.of(agent)
    if (!project) this.#working.clear()
    if (!project || this.#looking) return
    const working = [...this.#working].map(([from, until]) => ({ from, until }))
    const turn = { conversation: this.session.id, working, ending }
    this.#looking = runTray(['bridge', 'turn', '--', project.root], turn, this.projects, this.safely).then(notice => {
      this.#looking = undefined
      // After a failure, the work is reported again at the next look.
      if (notice === undefined) return
      for (const { from } of working) this.#working.delete(from)
      if (notice) this.#notices.push(userMessage(notice, NOTICE_SOURCE))
    })
    return inTime(this.#looking)
  }
}

// ---- commands: a command that failed, and the one that then worked, become a draft of a note

const SHELLS = ['bash', 'pwsh']
// These only look, and their failure is an answer, not a lesson.
const LOOKING = /^(ls|dir|cat|head|tail|grep|rg|find|test|\[|which|where|diff|echo|git (diff|grep|log|show|status)|(get|select|test)-\w+)(\s|$)/i
// A command that works counts as the cure of a failure only within this many commands.
const CURE_WITHIN = 5

/** @type {Start} */
function startCommands(ctx, projects, safely) {
  const failuresOf = perSession(() => new Failures())
  ctx.on('tools/result', ({ name: tool, arguments: args, agent }, result) => void safely(() => {
    const ranToItsEnd = !result.isError && !args?.run_in_background
    if (!agent || !SHELLS.includes(tool) || !ranToItsEnd || typeof args?.command !== 'string') return
    const project = projects.of(agent)
    if (!project?.note_commands || !['private', 'team'].includes(project.notes ?? '')) return
    const output = result.content.map(block => block.text ?? '').join('\n')
    const recovery = failuresOf(agent.session).see(args.command, output)
    // AOCI Tray masks the text and stores it. Nothing waits for that.
    if (recovery) void runTray(['notes', 'keep-commands', '--', project.slug], recovery, projects, safely)
  }))
}

/** Watches one conversation's commands for one that fails and a like one that then works. */
class Failures {
  /** @type {{command: string, output: string, age: number}[]} */
  #open = []

  /** @param {string} command @param {string} output @returns {Recovery | undefined} */
  see(command, output) {
    if (LOOKING.test(withoutCd(command))) return
    for (const failure of this.#open) failure.age++
    this.#open = this.#open.filter(failure => failure.age <= CURE_WITHIN)
    // DSH ends the output with such a mark, unless the command worked.
    const mark = /\[(exit code: (?!0\])|timed out|killed by signal)[^\n]*\]\s*$/.exec(output.slice(-200))
    if (mark) {
      this.#open.push({ command, output, age: 0 })
      return
    }
    const cured = this.#open.filter(failure => areAlike(failure.command, command))
    this.#open = this.#open.filter(failure => !cured.includes(failure))
    // When the very same command works, the code was at fault and not the command.
    const [first] = cured
    if (!first || cured.some(failure => failure.command.trim() === command.trim())) return
    return { failed: first.command, output: first.output, worked: command }
  }
}

/** @param {string} command */
function withoutCd(command) {
  return command.trim().replace(/^cd\s[^&;\n]*(&&|;)\s*/, '')
}

/** True when at least half of the failed command's words are in the other. @param {string} failed @param {string} worked */
function areAlike(failed, worked) {
  const wordsOf = (/** @type {string} */ command) => new Set(withoutCd(command).split(/\s+/))
  const before = wordsOf(failed)
  const after = wordsOf(worked)
  const kept = [...before].filter(word => after.has(word))
  return kept.length * 2 >= before.size
}
