import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { button, clipboard, confirm, dialog, facts, inspect, journey, page, row, see } from './kit.mjs'

await journey(async () => {
  await see('Welcome to AOCI Tray')
  assert.doesNotMatch(page.url(), /token/)
  await inspect('guide-1')
  const atLogin = page.getByRole('switch', { name: 'Start when I sign in' })
  await atLogin.uncheck()
  await button('Help').click()
  await dialog.getByLabel('Chapter').selectOption({ label: 'What is sent where' })
  await see('Nothing is sent to the makers', dialog)
  await inspect('guide-help')
  await confirm('Close')
  assert.ok(!(await atLogin.isChecked()), 'reading Help loses no choice')
  await button('Next').click()

  await see('Read FSL-1.1-MIT')
  await inspect('guide-2')
  await button('Not now').click()
  await see('Find us beside the clock')
  assert.ok(!existsSync(facts.bin), 'a refused download leaves nothing')
  await button('Back').click()
  await button('Accept and install').click()
  await see('Verified against the official checksum')
  await button('Next').click()

  await see('Add your first project')
  await page.reload()
  await page.getByRole('checkbox', { name: '我的 shop' }).check()
  await page.getByLabel('Language of the index').selectOption('zh-CN')
  await page.getByText('Leave folders out').click()
  await page.getByRole('checkbox', { name: 'legacy' }).uncheck()
  await page.getByText('What will be written').click()
  await see('mcp-aoci-tray')
  await inspect('guide-3')
  assert.ok(!existsSync(join(facts.root, 'aoci.txt')), 'a preview writes nothing')
  await button('Add the project').click()

  await button('Copy the prompt for DSH').click()
  await see('Copied')
  assert.match(await clipboard(), /我的 shop/)
  await inspect('guide-4')
  await button('Done').click()
  await see('Index not built yet', row('我的 shop'))
})
