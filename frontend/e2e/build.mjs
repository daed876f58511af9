// A first build, in either language: the texts to look for come from the window's own catalogues.
import assert from 'node:assert/strict'
import { renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { button, confirm, dialog, facts, inspect, journey, page, see, text, visit } from './kit.mjs'

const figures = async (within) => (await within.locator('.figures dd').allInnerTexts()).slice(0, 3)
const named = (name) => `${name}-${facts.language}`

await journey(async () => {
  await page.getByRole('heading', { level: 1 }).waitFor()
  await page.evaluate((detail) => dispatchEvent(new CustomEvent('native-drop', { detail })), [facts.root])
  await page.getByText(text('add', 'folders'), { exact: true }).click()
  await page.getByText(text('add', 'generated', { count: 2 })).click()
  await button(text('add', 'folder_inside', { path: 'app' })).click()
  await page.getByRole('checkbox', { name: 'app/[locale]' }).uncheck()
  await page.getByRole('checkbox', { name: 'api.pb.go' }).check()
  await see(text('add', 'generated.one'))
  await page.locator('.figures dd', { hasText: new RegExp(`^${facts.entries}$`) }).waitFor()
  await inspect(named('build-preview'))
  const previewed = await figures(page)
  await button(text('add', 'add.one')).click()

  await button(text('project.json', 'action.build_index')).click()
  await dialog.getByText(text('job', 'sent', { count: facts.entries })).click()
  await see('api.pb.go', dialog)
  assert.deepEqual(await figures(dialog), previewed)
  await inspect(named('build-confirm'))

  await button(text('steps', 'job.try', { count: 20 }), dialog).click()
  await see(text('job', 'sent', { count: 20 }), dialog)
  await inspect(named('build-trial'))
  await button(text('steps', 'job.start_trial'), dialog).click()
  await see('Sample item', dialog)
  assert.doesNotMatch(await dialog.innerText(), /F:Sample/, 'entries are shown in plain words')
  await see(text('job.json', 'job.plan.counts', { reused: 20, entries: facts.entries - 20, removed: 0 }), dialog)
  await inspect(named('build-tried'))
  await confirm(text('steps', 'job.start'))
  await visit('/project/shop')
  await see(text('project', 'drift.none'))

  renameSync(join(facts.root, 'app/shared'), join(facts.root, 'app/common'))
  await visit('/project/shop/update')
  await see(text('job.json', 'job.plan.counts', { reused: 1, entries: 0, removed: 1 }), dialog)
  await inspect(named('build-free'))
  await confirm(text('job.json', 'job.start_free'))
  await see(text('job.json', 'job.done', { count: 1 }))
  await visit('/project/shop')

  // The model never writes a sound entry for the first of these.
  writeFileSync(join(facts.root, 'stubborn.go'), 'package shop\n')
  writeFileSync(join(facts.root, 'easy.go'), 'package shop\n')
  await visit('/project/shop/update')
  await see('stubborn.go', dialog)
  await confirm(text('steps', 'job.start'))
  await see(text('job', 'obstacles.one'))
  await see(text('job.json', 'error.job_entry_refused'))
  assert.equal(await page.locator('.toasts .note.bad').count(), 0, 'the ending is told once')
  await inspect(named('build-left-over'))

  await visit('/project/shop/update')
  await see(text('job', 'obstacles.one'), dialog)
  assert.equal(await button(text('steps', 'job.start'), dialog).count(), 0, 'another job could not help')
  await inspect(named('build-no-more'))
  await confirm(text('ui', 'close'))
  await button(text('job', 'leave_out')).click()
  await page.getByRole('heading', { name: text('project.json', 'state.aligned'), exact: true }).waitFor()
  assert.equal(await page.locator('.obstacles').count(), 0)

  await visit('/project/shop/history')
  await see(text('project', 'run.tried', { count: 20 }))
  await inspect(named('build-history'))
})
