import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { button, confirm, dialog, facts, inspect, journey, page, see, settled, text, visit } from './kit.mjs'

const dsh = (key, args) => text('dsh.json', key, args)
const machine = (key) => text('machine', key)
const read = () => readFileSync(facts.patch, 'utf8')

async function seeOnce(words) {
  await see(words)
  await settled()
  assert.equal(await page.getByText(words).count(), 1, words)
}

await journey(async () => {
  const sound = read()
  await visit('/project/shop/connection')
  await seeOnce(dsh('dsh.state.saved'))

  writeFileSync(facts.patch, sound.replace('120000', '5min'))
  const refused = dsh('error.dsh_row_invalid', { id: 'mcp-aoci-tray', path: facts.patch, key: 'toolCallTimeoutMs' })
  await visit('/diagnostics')
  await see(machine('not_well'))
  await seeOnce(refused)
  await inspect(`diagnostics-refused-${facts.language}`)
  await page.getByRole('link', { name: machine('mend') }).click()
  await button(dsh('dsh.remedy.reset')).click()
  await see(dsh('dsh.state.saved'))
  assert.equal(read(), sound)

  writeFileSync(facts.patch, `${sound}- id: theme\n  name: @dark\n`)
  await seeOnce(dsh('error.dsh_patch_invalid', { path: facts.patch, line: sound.split('\n').length + 1 }))
  await button(dsh('dsh.remedy.restore')).click()
  await see('name: @dark', dialog)
  await inspect(`good-copy-${facts.language}`)
  await confirm(text('project', 'good_copy.confirm'))
  await see(dsh('dsh.state.saved'))
  assert.equal(read(), sound)

  await visit('/changes')
  await button(machine('withdraw')).click()
  await dialog.getByLabel(machine('withdraw.direct')).check()
  await confirm(machine('withdraw.confirm'))
  await see(dsh('change.kept_row'))
  await inspect(`changes-kept-${facts.language}`)
  await visit('/project/shop/connection')
  await seeOnce(dsh('dsh.state.foreign.paused'))

  await visit('/changes')
  await button(machine('withdraw')).click()
  await confirm(machine('withdraw.confirm'))
  await see(machine('changes.none'))
  await visit('/project/shop/connection')
  await see(dsh('dsh.state.paused'))
  await button(text('steps', 'resume')).first().click()
  await seeOnce(dsh('dsh.state.program_missing.aoci'))
  await page.getByText(text('project.json', 'state.aligned'), { exact: true }).waitFor({ state: 'detached' })
  await inspect(`connection-no-aoci-${facts.language}`)
})
