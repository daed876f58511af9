// The plugin that asks DSH which model and account a job would use. It sends nothing and sees no secret.
import fs from 'node:fs'

/** @import { Context } from '../dsh/bridge/types.js' */

export const name = 'aoci-tray-job-probe'

/** @param {Context} ctx @param {{answerFile: string}} config */
export function apply(ctx, { answerFile }) {
  const exit = ctx.get('appExit') ?? process.exit
  ask(ctx).then(answer => fs.writeFileSync(answerFile, JSON.stringify(answer))).then(() => exit(0), () => exit(1))
}

/** @param {Context} ctx */
async function ask(ctx) {
  await ctx.get('loader')?.await()
  const { provider, model } = ctx.get('agentDefaultModel')?.currentSelection() ?? {}
  const key = await ctx.get('credentials')?.describe('DEEPSEEK_API_KEY')
  const account = await ctx.get('deepseekAccount')?.getState()
  return {
    provider, model, providers: ctx.get('llm')?.listProviders().map(({ id }) => id),
    key_source: key?.configured ? key.source : '', signed_in: account?.status === 'credential-stored',
  }
}
