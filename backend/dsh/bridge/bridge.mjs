// AOCI Tray's plugin for DSH. It must never stop DSH or damage a conversation, so it requires no
// service, starts each part only when that part's service appears, and on any surprise passes
// DSH's own value through.
import { createHash, randomUUID } from 'node:crypto'
import fs from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'

/** @import { Agent, Block, Context, Message, Part, Project, Session, SessionEvent } from './types.js' */

export const name = 'aoci-tray-bridge'

const TESTED = ['0.1.0-rc.8']
const SHARED = 'mcp__aoci-tray__'
// Later session formats refuse the bare kind 'plugin'.
const SOURCE = `plugin:${name}`
const INDEX_TOOLS = 'aoci_(overview|get_entries|search|header|maintain|update_entry|impact)'
const INDEX_TOOL = new RegExp(`^mcp__.+__${INDEX_TOOLS}$`)
const INDEX_BY_OTHER_MEANS = new RegExp(`(call\\s+|__)${INDEX_TOOLS}\\b|aoci(\\.\\w+)?\\.txt`)
const READERS = ['read', 'grep', 'bash', 'pwsh', 'run_code', 'str_replace_editor']
// A reload can itself fill the context. These limits on one turn end that circle.
const RELOADS_PER_TURN = { 'compaction/prune': 1, 'compaction/summary': 3 }

/** @param {Context} ctx @param {{dataDir?: string, untested?: boolean}} [config] */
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
  const projects = new Projects(dataDir)
  for (const { id, service, altersMessages, start } of PARTS) {
    const risky = altersMessages && !tested
    if (risky && !config?.untested) {
      note(id, 'untested')
      continue
    }
    /** @type {Parameters<Part['start']>[2]} */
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

/** @type {Part[]} */
const PARTS = [
  { id: 'section', service: 'systemPrompt', start(ctx, projects, safely) {
    // Written once a conversation: a prompt that changed would void the provider's cache.
    /** @type {WeakMap<Session, {key: string, text: string}>} */
    const written = new WeakMap()
    ctx.systemPrompt.section({ name, order: 150, text: ({ agent }) => safely(() => {
      const project = projects.of(agent)
      if (!agent || !project) return ''
      const key = `${project.slug} ${project.entry}`
      if (written.get(agent.session)?.key !== key) written.set(agent.session, { key, text: section(project, projects) })
      return written.get(agent.session)?.text
    }) ?? '' })
  } },

  { id: 'filter', service: 'tools', start(ctx, projects, safely) {
    ctx.on('system-prompt/assemble', async (_assembly, context, next) => {
      const assembly = await next()
      return safely(() => ({ ...assembly, tools: offered(assembly.tools, context.agent, projects) })) ?? assembly
    })
    ctx.on('tools/pre-execute', (call, next) => {
      const reason = safely(() => refusal(call.name, call.arguments?.project, call.agent, projects))
      return reason ? { kind: 'deny', reason } : next()
    })
  } },

  { id: 'summaries', service: 'llm', altersMessages: true, start(ctx, _projects, safely) {
    ctx.on('llm/stream', (request, next) => {
      safely(() => {
        if (request.purpose === 'compaction') request.messages = withoutIndex(request.messages)
      })
      return next()
    })
  } },

  { id: 'reload', service: 'agents', altersMessages: true, start(ctx, projects, safely) {
    /** @type {WeakMap<Session, Reloads>} */
    const all = new WeakMap()
    /** @param {Session} session */
    const reloadsOf = session => all.get(session) ?? /** @type {Reloads} */ (all.set(session, new Reloads(session)).get(session))
    ctx.on('session/event', (session, event) => safely(() => reloadsOf(session).see(event)))
    // First in line, so that next() includes a compaction made for this very step.
    ctx.on('agent/pre-step', async ({ agent }, next) => {
      const decision = await next()
      return safely(() => {
        const project = projects.of(agent)
        const event = project && decision.kind === 'enter' && reloadsOf(agent.session).due()
        return event ? { ...decision, messages: [...decision.messages, reloadMessage(`${agent.session.id}-${event.seq}`)] } : decision
      }) ?? decision
    }, { prepend: true })
  } },
]

/** The attached projects, read afresh each time so that attaching needs no reload. */
export class Projects {
  /** @type {Project[] | undefined} */
  #last
  /** @param {string} dataDir */
  constructor(dataDir) { this.dataDir = dataDir }

  /** @param {string} file */
  read(file) {
    const document = JSON.parse(new TextDecoder().decode(fs.readFileSync(path.join(this.dataDir, file))))
    if (document.format > 1) throw new Error(`${file} has a newer format`)
    return document.projects
  }

  /** The last readable list stands in for a damaged one. @returns {Project[]} */
  all() {
    try {
      this.#last = /** @type {Project[]} */ (this.read('projects.json') ?? []).filter(project => !project.paused)
    } catch (error) {
      if (!this.#last) throw error
    }
    return this.#last
  }

  /** A repository or worktree nested in a project is not that project. @param {string} place */
  containing(place) {
    const all = this.all()
    for (let dir = real(path.resolve(place)); ; dir = path.dirname(dir)) {
      const project = all.find(p => samePlace(p.root, dir))
      if (project || fs.existsSync(path.join(dir, '.git')) || dir === path.dirname(dir)) return project
    }
  }

  /** @param {Agent | undefined} agent */
  of(agent) {
    const cwd = agent?.session.header.cwd
    return cwd ? this.containing(cwd) : undefined
  }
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

const directPrefix = (/** @type {Project} */ project) => `mcp__aoci-${project.slug}__`

/** @param {Project} project @param {Projects} projects */
function section(project, projects) {
  const status = attempt(() => projects.read('states.json')[project.slug])
  const { added_total: added = 0, changed_total: changed = 0, removed_total: removed = 0 } = status?.drift ?? {}
  const tools = project.entry === 'direct' ? `${directPrefix(project)}*` : `${SHARED}*, with project "${project.slug}"`
  const detail = status?.state === 'needs_index' ? ` (${status.entries} of ${status.files} files have an entry)`
    : added + changed + removed > 0 ? ` (files: ${added} added, ${changed} changed, ${removed} removed)` : ''
  const text = `This conversation is in the AOCI project "${project.slug}", at ${JSON.stringify(project.root)}. Its tools are ${tools}. ` +
    `When the conversation began, its index was ${status?.state ?? 'unchecked'}${detail}. ` +
    'Read aoci_rules and aoci_overview before you work, and after changing files finish with aoci_maintain and aoci_update_entry. The aoci-cognition skill has the steps.'
  // DSH reads {{name}} in a section as a variable, and fails the request if there is none.
  return text.replaceAll('{', '\\u007b')
}

/** @template {{name: string}} T @param {T[]} tools @param {Agent | undefined} agent @param {Projects} projects */
function offered(tools, agent, projects) {
  if (!agent?.session.header.cwd) return tools
  const own = projects.of(agent)
  const others = projects.all().filter(project => project.slug !== own?.slug).map(directPrefix)
  const names = new Set(tools.map(tool => tool.name))
  return tools.filter(({ name }) => name.startsWith(SHARED)
    ? own && !names.has(directPrefix(own) + name.slice(SHARED.length))
    : !others.some(prefix => name.startsWith(prefix)))
}

/** @param {string} tool @param {unknown} argument @param {Agent | undefined} agent @param {Projects} projects */
function refusal(tool, argument, agent, projects) {
  if (!tool.startsWith('mcp__aoci-') || !agent?.session.header.cwd) return
  const named = !tool.startsWith(SHARED) ? projects.all().find(project => tool.startsWith(directPrefix(project)))
    : typeof argument !== 'string' ? undefined
    : path.isAbsolute(argument) ? projects.containing(argument)
    : projects.all().find(project => project.slug === argument)
  const own = projects.of(agent)
  // A call that names no attached project goes on to the server, which says how to attach one.
  if (!named || named.slug === own?.slug) return
  return `That call is for another project. ${own ? `This conversation can reach only "${own.slug}".` : 'This conversation is in no AOCI project.'}`
}

/** Replaces index text with receipts, in copies. @param {Message[]} messages @returns {Message[]} */
function withoutIndex(messages) {
  const blocks = (/** @type {Message} */ message) => Array.isArray(message.content) ? message.content : []
  const calls = new Map(messages.flatMap(blocks)
    .filter(({ type, name = '', arguments: args = '' }) =>
      type === 'tool-call' && (INDEX_TOOL.test(name) || (READERS.includes(name) && INDEX_BY_OTHER_MEANS.test(args))))
    .map(call => [call.id, call.name]))
  /** @template {Message | Block} T @param {T} result @returns {T} */
  const receipt = result => {
    const hash = createHash('sha256').update(JSON.stringify(result.content ?? '')).digest('hex').slice(0, 16)
    const text = `[AOCI receipt: index text from ${calls.get(result.toolCallId)} is withheld (sha256 ${hash}). Do not summarise it; it will be read again.]`
    return { ...result, content: [{ type: 'text', text }] }
  }
  /** @param {Block} block */
  const clean = block => block.type === 'tool-result' && calls.has(block.toolCallId) ? receipt(block)
    : block.type === 'tool-call' && calls.has(block.id) ? { ...block, arguments: '{}' } : block
  return messages.map(message => {
    // Early releases nest results in user messages; later ones give them a role.
    if (message.role === 'tool' && calls.has(message.toolCallId)) return receipt(message)
    if (!blocks(message).some(block => calls.has(block.id ?? block.toolCallId))) return message
    // An adapter's replay state could bring the original arguments back.
    const { replayState: _, ...source } = message.source ?? {}
    return { ...message, source, content: blocks(message).map(clean) }
  })
}

/** Follows a session's log, so that a reload is neither lost nor repeated when DSH restarts. */
class Reloads {
  /** @type {SessionEvent | undefined} */
  #pending
  #thisTurn = 0
  #seen = -1
  /** @param {Session} session */
  constructor(session) {
    for (const event of session.events ?? []) this.see(event)
  }

  /** @param {SessionEvent} event */
  see(event) {
    if (event.seq <= this.#seen) return
    this.#seen = event.seq
    if (event.type === 'turn/start') this.#thisTurn = 0
    if (event.type === 'compaction/summary' || (event.type === 'compaction/prune' && !this.#pending)) this.#pending = event
    if (event.type === 'user/message' && event.data?.source?.kind === SOURCE) this.#pending = undefined
  }

  due() {
    const event = this.#pending
    if (!event || this.#thisTurn >= RELOADS_PER_TURN[/** @type {keyof typeof RELOADS_PER_TURN} */ (event.type)]) return
    this.#pending = undefined
    this.#thisTurn++
    return event
  }
}

/** @param {string} eventId @returns {Message} */
function reloadMessage(eventId) {
  const text = 'AOCI: this conversation was compacted, and the index you read is no longer whole. Call aoci_rules, then read all of ' +
    `aoci_overview with refresh_reasons ["context_compaction"] and refresh_event_id "${eventId}". Then go on with the task.`
  return { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source: { kind: SOURCE } }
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
