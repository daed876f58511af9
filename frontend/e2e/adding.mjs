import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { button, confirm, dialog, facts, inspect, journey, page, see, text, visit } from './kit.mjs'

const cards = page.locator('.preview')
const bothFolders = cards.getByRole('status').filter({ hasText: /web.+api/ })

async function choose(path) {
  await page.getByLabel(text('ui', 'folder_path')).fill(path)
  await page.keyboard.press('Enter')
}

async function skipTheInstall() {
  await button(text('guide', 'next')).click()
  await see(text('install', 'blocked'))
  await page.locator('input[type=file]').setInputFiles(facts.archive)
  await button(text('install', 'remove_file', { name: 'broken.zip' })).click()
  assert.equal(await page.getByText('broken.zip').count(), 0)
  await button(text('guide', 'skip')).click()
  await see(text('guide', 'aoci.skipped.title'))
  assert.equal(await page.locator('li.passed').count(), 1, 'only the welcome has a tick')
  await inspect('guide-skipped')
  await button(text('guide', 'done')).click()
  await page.getByRole('navigation').waitFor()
}

async function chooseUntidyFolders() {
  await choose(facts.code)
  await button(text('add', 'instead', { count: 2 })).waitFor()
  assert.equal(await button(text('add', 'start_tracking')).count(), 0)
  await inspect('add-folder-of-repositories')
  await cards.getByRole('button').first().click()

  await choose(facts.web)
  await choose(facts.api)
  await bothFolders.waitFor()
  assert.equal(await cards.count(), 1, 'one repository has one card')
  await button(text('add', 'add_named', { name: 'libs/theme' })).waitFor()
  await see(text('attach.json', 'attach.ignored', { path: 'AGENTS.md' }))
  await page.getByText(text('add', 'writes')).click()
  await see('SKILL.md')
  await button(text('add', 'only_these')).scrollIntoViewIfNeeded()
  await inspect('add-subfolders')
  await button(text('add', 'only_these')).click()
}

async function reopenDuringAnAttachAndCancelIt() {
  await button(text('add', 'add.one')).click()
  await see(text('project.json', 'step.scanning'))
  await visit('/diagnostics')
  await see(text('project.json', 'step.scanning'), page.getByRole('navigation'))
  await visit('/')
  await page.reload()
  await see(text('project.json', 'step.scanning'))
  await Promise.all([page.waitForResponse('**/task.cancel'), button(text('ui', 'cancel')).click()])
  writeFileSync(facts.faults, '{}')
  await see(text('shell', 'left.add'))
  await inspect('add-failure-after-reopening')
  await button(text('shell', 'dismiss')).click()
}

async function changeTheScope() {
  await visit('/project/shop/options')
  await button(text('scope.json', 'action.change_scope')).click()
  await button(text('scope', 'searchable.named', { path: 'hr' }), dialog).click()
  await dialog.getByRole('checkbox', { name: 'docs' }).click()
  await dialog.getByText(text('scope', 'moved')).click()
  await see('docs/a.md', dialog)
  await inspect('step-change-scope')
  await confirm(text('scope', 'confirm'))
}

await journey(async () => {
  await skipTheInstall()
  await visit('/add')
  await button(text('install', 'install')).click()
  await chooseUntidyFolders()
  await reopenDuringAnAttachAndCancelIt()

  await visit('/add')
  await choose(facts.web)
  await choose(facts.api)
  await bothFolders.waitFor()
  await button(text('add', 'only_these')).click()
  await button(text('add', 'add.one')).click()
  await page.getByRole('heading', { level: 1, name: 'shop' }).waitFor()
  await changeTheScope()
})
