// The plugin that confines one index job. Unlike the bridge it fails closed: the job's runner
// waits for the service that this provides last.
import fs from 'node:fs'
import path from 'node:path'

/** @import { Context, ToolCall } from '../dsh/bridge/types.js' */
/** @typedef {{root: string, closed: string[], spill: string, stopFile: string, usageFile: string, tools: string, owner: number, tokenLimit: number}} Config */

export const name = 'aoci-tray-job-guard'
export const inject = ['tools']

// Not grep, which would quote the closed files too. repo_search does its work.
const BUILT_IN = ['read', 'glob', 'todo_write']

/** @param {Context} ctx @param {Config} config */
export function apply(ctx, config) {
  const usage = { conversation: '', tokens: 0, written: 0, removed: 0 }
  const allowed = (/** @type {string} */ tool) => BUILT_IN.includes(tool) || tool.startsWith(config.tools)
  const stopped = () => fs.existsSync(config.stopFile) || !alive(config.owner)

  ctx.tools.guard(call => {
    if (stopped()) return 'This job has been stopped.'
    if (!allowed(call.name)) return 'This job may only read the project and use the AOCI tools.'
    if (!call.name.startsWith(config.tools) && leaves(call, config)) return 'This job may read only its project\'s source files.'
  })
  ctx.on('system-prompt/assemble', async (_assembly, _context, next) => {
    const assembly = await next()
    return { ...assembly, tools: assembly.tools.filter(tool => allowed(tool.name)) }
  })
  // Between two steps nothing is being written, and all that was paid for has been saved.
  ctx.on('agent/pre-step', async (_step, next) =>
    stopped() || usage.tokens >= config.tokenLimit ? { kind: 'reject' } : next(), { prepend: true })

  const publish = () => {
    try {
      fs.writeFileSync(`${config.usageFile}.tmp`, JSON.stringify(usage))
      fs.renameSync(`${config.usageFile}.tmp`, config.usageFile)
    } catch {
      // Windows refuses while the file is being read; the next event brings it up to date.
    }
  }
  ctx.on('session/event', (session, event) => {
    const { inputTokens = 0, cacheWriteTokens = 0, outputTokens = 0 } = event.data?.usage ?? {}
    usage.conversation ||= session.id
    usage.tokens += inputTokens + cacheWriteTokens + outputTokens
    if (event.data?.usage || /^(step|turn)\//.test(event.type)) publish()
  })
  ctx.on('tools/result', (call, result) => {
    if (result.isError) return
    if (call.name === `${config.tools}aoci_remove_entry`) usage.removed++
    if (call.name === `${config.tools}aoci_update_entry`) usage.written += Number(/"applied":\s*(\d+)/.exec(result.content[0]?.text ?? '')?.[1] ?? 0)
  })

  // DSH was started elsewhere, so that the project's .env can neither stop it nor lend it a key.
  process.chdir(config.root)
  ctx.provide('aociTrayJobGuard', {})
}

/** @param {ToolCall} call @param {Config} config */
function leaves(call, { root, closed, spill }) {
  return [call.arguments?.file_path, call.arguments?.path].some(given => {
    if (typeof given !== 'string') return false
    const place = real(path.resolve(root, given))
    const top = real(root)
    // DSH moves the middle of a long result to a file in spill, and tells the model to read it.
    return given.split(/[\\/]/).includes('..') || !inside(real(spill), place) &&
      (!inside(top, place) || closed.some(name => inside(path.join(top, name), place)))
  })
}

/** @param {string} top @param {string} place */
function inside(top, place) {
  const way = path.relative(top, place)
  return way.split(path.sep)[0] !== '..' && !path.isAbsolute(way)
}

/** @param {string} place */
function real(place) {
  return fs.existsSync(place) ? fs.realpathSync.native(place) : place
}

/** A job whose owner has gone must not spend on unwatched. @param {number} pid */
function alive(pid) {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}
