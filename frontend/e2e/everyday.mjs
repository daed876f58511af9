import assert from 'node:assert/strict'
import { button, confirm, dialog, inspect, journey, page, row, see, text, visit } from './kit.mjs'

const says = (key, args) => text('project.json', key, args)

await journey(async () => {
  await see(says('state.not_on_branch'), row('older'))
  await inspect('everyday-overview')

  for (const [project, step] of [
    ['sparse', 'show_index'],
    ['bare', 'adopt_index'],
  ]) {
    await button(says(`action.${step}`), row(project)).click()
    await inspect(`everyday-${project}`)
    await confirm(says(`action.${step}`))
    await see(says('state.aligned'), row(project))
  }

  await button(says('action.restore_index'), row('damaged')).click()
  await see(says('version.branch', { branch: 'feature' }), dialog)
  assert.ok(await dialog.getByRole('radio', { name: says('version.proposed') }).isChecked())
  await inspect('everyday-restore')
  await confirm(text('steps', 'restore.confirm'))
  await see(says('state.aligned'), row('damaged'))

  await visit('/project/older/options')
  const undo = button(text('project', 'folder.undo'))
  await undo.scrollIntoViewIfNeeded()
  await inspect('everyday-moved')
  await undo.click()
  await undo.waitFor({ state: 'detached' })

  await visit('/project/damaged/search')
  await page.getByRole('searchbox').fill('sample')
  await see('libs/cart')
  await inspect('everyday-search')
  await button(text('search', 'nested.add')).click()
  await page.waitForURL(/#\/add/)
  await see('cart')
})
