import assert from 'node:assert/strict'
import { appendFileSync, rmSync } from 'node:fs'
import { button, confirm, dialog, facts, inspect, journey, page, row, see, visit } from './kit.mjs'

await journey(async () => {
  await button('Finish setting up', row('halfway')).click()
  await inspect('finish-setup')
  await confirm('Finish setting up')
  await button('Build the index', row('halfway')).waitFor()

  // As an antivirus program would.
  rmSync(facts.aoci)
  await button('Check all').click()
  await button('Repair aoci', row('halfway')).waitFor()
  await page.getByRole('progressbar').waitFor({ state: 'detached' })
  assert.equal(await page.getByRole('alert').count(), 1, 'one failure has one banner')
  await button('Repair aoci', row('halfway')).click()
  await inspect('repair-aoci')
  await button('Accept and install', dialog).click()
  await see('aoci is ready', dialog)
  await confirm('Close')
  await button('Build the index', row('halfway')).waitFor()
  assert.equal(await page.getByRole('alert').count(), 0, 'no banner outlives the repair')

  appendFileSync(facts.aoci, 'changed')
  await button('Check all').click()
  await button('Repair aoci', row('halfway')).click()
  await button('I changed it: trust the new file', dialog).click()
  await see('aoci is ready', dialog)
  await confirm('Close')

  await visit('/add')
  await page.getByLabel('Path of a folder').waitFor()
  await page.evaluate((detail) => dispatchEvent(new CustomEvent('native-drop', { detail })), [facts.large])
  await see('Leave some folders out')
  await inspect('add-over-budget')
  await page.getByRole('checkbox', { name: /^generated/ }).click()
  await page.getByText('Leave some folders out').waitFor({ state: 'detached' })
})
