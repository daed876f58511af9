import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { button, confirm, dialog, facts, inspect, journey, page, row, see, text, visit } from './kit.mjs'

const open = (title) => page.getByRole('button', { name: title, exact: true }).click()
const note = (title) => page.getByRole('listitem').filter({ has: button(title) })

async function inEnglish() {
  await button('Keep notes for the team').waitFor()
  await inspect('notes-off')
  await button('Keep notes for the team').click()
  await see('Stale', note('支付回调会重复到达'))
  await see('broken.json')

  await button('Write a note').click()
  await dialog.getByLabel('Title').fill('Start the database first')
  await dialog.getByLabel('Summary').fill('The tests need it.')
  await dialog.getByLabel('Files').fill('nothing.go')
  await button('Save the note', dialog).click()
  await see('nothing.go is not a file of the project', dialog)
  await inspect('notes-form')
  await dialog.getByLabel('Files').fill('README.md\n')
  await confirm('Save the note')
  await see('Team', note('Start the database first'))

  await open('Prices are in cents')
  await see(facts.hostile, dialog)
  await dialog.getByRole('textbox').fill('The new API sends euros.')
  await button('Refute', dialog).click()
  await see('1 note that rests on this one now needs verification', dialog)
  await see('Someone found that this is not true', dialog)
  await confirm('Close')
  await see('Needs verification', note('Round once, at the end'))
  await inspect('notes-list')

  await open('Round once, at the end')
  await see('Refuted', dialog)
  await button('Confirm', dialog).click()
  await see('Confirmed for the project', dialog)
  await inspect('notes-note')
  await button('Share with the team', dialog).click()
  await button('Share with the team', dialog).waitFor({ state: 'detached' })
  await confirm('Close')

  await button('Export').click()
  const saved = await page.getByText(/aoci-notes-shop-.*\.json/).innerText()
  const buffer = readFileSync(saved.match(/(?:[A-Z]:\\|\/).*\.json/)[0])
  await open('Start the database first')
  await button('Delete', dialog).click()
  await confirm('Delete')
  await note('Start the database first').waitFor({ state: 'detached' })
  for (const added of [1, 0]) {
    await page.locator('input[type=file]').setInputFiles({ name: 'notes.json', mimeType: 'application/json', buffer })
    await see(`New notes: ${added}. New verifications: 0.`)
  }
  await note('Start the database first').waitFor()
  await inspect('notes-keeping')

  await page.getByRole('searchbox').fill('回调')
  await note('Start the database first').waitFor({ state: 'detached' })
  assert.equal(await page.getByRole('list', { name: 'Notes' }).getByRole('listitem').count(), 1)
}

async function inChinese() {
  await note('支付回调会重复到达').scrollIntoViewIfNeeded()
  await inspect('notes-list-zh')
  await open('支付回调会重复到达')
  await see(text('notes', 'file.changed'), dialog)
  await inspect('notes-note-zh')
}

await journey(async () => {
  await row('shop').waitFor()
  await visit('/project/shop/notes')
  await (facts.language === 'zh' ? inChinese() : inEnglish())
})
