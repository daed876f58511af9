// Lends DSH's model to the process that started DSH, with no agent and no tools.
// Each line of stdin is a request. Closing stdin cancels what is in flight and ends DSH.
import readline from 'node:readline'

/** @import { Context, Request } from './types.js' */

export const name = 'aoci-tray-relay'

/** @param {Context} ctx @param {{marker: string}} config */
export function apply(ctx, { marker }) {
  // Other plugins print too, so our lines are marked, and begin on a line of their own.
  /** @param {object} event */
  const say = event => process.stdout.write(`\n${marker}${JSON.stringify(event)}\n`)
  // DSH's own way out can hang while it is still starting.
  serve(ctx, say).then(() => process.exit(0), error => {
    console.error(`dsh: ${error}`)
    process.exit(1)
  })
}

/** @param {Context} ctx @param {(event: object) => void} say */
async function serve(ctx, say) {
  await ctx.get('loader')?.await()
  say({ ready: await describeAccount(ctx) })
  for await (const line of readline.createInterface({ input: process.stdin })) {
    /** @type {Request} */
    const request = JSON.parse(line)
    if (request.list) listOffers(ctx).then(offers => say({ id: request.id, offers }))
    else ask(ctx, request, event => say({ id: request.id, ...event }))
  }
}

/**
 * Lists every provider's models. One that cannot be asked must not hide the others.
 * @param {Context} ctx
 */
async function listOffers(ctx) {
  const llm = ctx.get('llm')
  if (!llm) return []
  const offers = []
  for (const provider of llm.listProviders()) {
    for (const model of await llm.listModels(provider.id).catch(() => [])) {
      const details = await llm.resolveModelInfo(provider.id, model.id).catch(() => undefined)
      offers.push({
        provider: provider.id,
        provider_name: provider.name ?? provider.id,
        model: model.id,
        name: model.name ?? model.id,
        efforts: details?.reasoning?.efforts ?? [],
      })
    }
  }
  return offers
}

/**
 * Says where the key comes from, and never reads it.
 * @param {Context} ctx
 */
async function describeAccount(ctx) {
  const key = await ctx.get('credentials')?.describe('DEEPSEEK_API_KEY')
  const account = await ctx.get('deepseekAccount')?.getState()
  const selection = ctx.get('agentDefaultModel')?.currentSelection()
  return {
    provider: selection?.provider,
    model: selection?.model,
    reasoning_effort: selection?.reasoningEffort,
    providers: ctx.get('llm')?.listProviders().map(({ id }) => id),
    key_source: key?.configured ? key.source : '',
    signed_in: account?.status === 'credential-stored',
  }
}

/**
 * Passes an answer on in whole lines as they come, so that a job that is cut short keeps them.
 * @param {Context} ctx @param {Request} request @param {(event: object) => void} say
 */
async function ask(ctx, request, say) {
  let openLine = ''
  let usage
  /** @type {{kind: string, failure?: object}} */
  let finish = { kind: 'error', failure: { code: 'STREAM_CLOSED' } }
  try {
    const chunks = ctx.get('llm')?.stream({
      provider: request.provider,
      model: request.model,
      ...(request.reasoning_effort && { reasoningEffort: request.reasoning_effort }),
      system: request.system,
      messages: [{ role: 'user', content: [{ type: 'text', text: request.user }] }],
    })
    for await (const chunk of chunks ?? []) {
      if (chunk.type === 'usage') usage = chunk.usage
      if (chunk.type === 'finish') finish = chunk.reason
      if (chunk.type !== 'text-delta') continue
      openLine += chunk.text
      const whole = openLine.lastIndexOf('\n') + 1
      if (whole > 0) say({ text: openLine.slice(0, whole) })
      openLine = openLine.slice(whole)
    }
  } catch (error) {
    const { code, message } = /** @type {{code?: string, message?: string}} */ (error)
    finish = { kind: 'error', failure: { code, message } }
  }
  // The last line of an answer that was cut off is only half of one.
  say({ text: finish.kind === 'stop' ? openLine : '', usage, finish })
}
