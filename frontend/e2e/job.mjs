import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { button, confirm, dialog, facts, inspect, journey, page, picture, row, see, tab, visit } from './kit.mjs'

await journey(async () => {
  await row('shop').waitFor()
  await visit('/project/shop/update')
  await see('spends the quota of', dialog)
  await see('cart.go', dialog)
  assert.equal(await button('Try 20 files first', dialog).count(), 0, 'one file needs no trial')
  await inspect('job')
  await confirm('Close')

  await button('Update the index').click()
  await confirm('Start')
  await see('DSH is writing entries')
  await picture('job-running')
  writeFileSync(facts.goAhead, '')
  await see('Nothing has changed')
  await tab('History')
  await see('Update run by us')

  await tab('Changes')
  writeFileSync(facts.edited, 'package shop // edited\n')
  await see('Files were edited since the last check')
  assert.equal(await page.getByText('Nothing has changed').count(), 0)
  await visit('/')
  await see('since the last check', row('shop'))
  assert.equal(await page.getByText('Every index is up to date').count(), 0)
})
