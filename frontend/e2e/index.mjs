import assert from 'node:assert/strict'
import { button, confirm, dialog, expectTidy, facts, inspect, journey, page, picture, row, see, settled, tab, visit } from './kit.mjs'

const { subject, neighbour } = facts
const details = (file) => page.getByRole('region', { name: file.path, exact: true })
const tree = page.getByRole('tree')
const chosenRow = () => tree.locator('[aria-selected=true]').getAttribute('title')

/** Pictures of both themes, if they are wanted. The Chinese screens are the English ones, so they get no second audit. */
async function look(name) {
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme })
    await settled()
    await picture(`${name}-${colorScheme}`)
  }
  await expectTidy(name)
}

async function browse() {
  await button(neighbour.path).click()
  await see('It has changed since this entry was written.', details(neighbour))
  await button(subject.path, details(neighbour).getByRole('list', { name: 'Named by' })).click()
  await see(subject.purpose, details(subject))
  await see(subject.tags.layer, details(subject))
  await see('Mind the lock', details(subject))
  await see('in the index now')
  await inspect('index-file')

  await tree.press('Enter')
  await dialog.locator('pre').waitFor()
  await confirm('Close')
  await tree.press('ArrowLeft')
  assert.ok(subject.path.startsWith(await chosenRow()) && (await chosenRow()).endsWith('/'), 'Left goes to the folder')
  await tree.press('Home')
  await page.locator('.atlas-map').click({ position: { x: 30, y: 8 } })
  assert.match(await chosenRow(), /.\/$/, "a folder's name on the map opens it")
  await button('Whole project').click()
  await page.getByRole('heading', { level: 1 }).scrollIntoViewIfNeeded()
  await inspect('index-top')

  await page.getByLabel('Filter by state').selectOption('changed')
  await tree.getByTitle(neighbour.path, { exact: true }).waitFor()
  await button('Clear the filter').click()
  if (facts.madeUp) {
    await button('Show').click()
    await see(/^11 of \d+$/)
    await tree.press('End')
    await see('The entry names something that is not there: legacy/totals.ts')
    await see('<b>never</b>')
    await see('Persistence', page.locator('.atlas-legend'))
    await look('index-finding')
  }

  await tab('Search')
  await page.getByRole('searchbox').fill(subject.path)
  await button(`In the index: ${subject.path}`).click()
}

async function rewrite() {
  await button('Rewrite', details(subject)).click()
  await dialog.getByRole('textbox').fill(facts.hint)
  await inspect('index-hint')
  await button('See the cost').click()
  await see('spends the quota of', dialog)
  await see('The file that will be sent', dialog)
  await look('index-cost')
  await confirm('Start')
  await see(/Your last rewrite: .*\d.* tokens/)
  await details(subject).locator('ins', { hasText: 'zebra' }).waitFor()

  await tab('History')
  await page.getByRole('button', { name: /Rewrite.*tokens/ }).click()
  await see(subject.purpose, dialog)
  await see(facts.purpose, dialog)
  await see(/[$¥]\d/, dialog)
  await inspect('index-job')
  await button(subject.path, dialog).click()
  await see(facts.purpose, details(subject))
}

async function undoInChinese() {
  await page.setViewportSize({ width: 800, height: 600 })
  await visit('/settings')
  await page.getByLabel('Language', { exact: true }).selectOption('zh')
  await page.locator('html[lang=zh-CN]').waitFor()
  await visit('/project/shop/index')
  await see('当前使用')
  await look('index-zh-map')
  await page.locator('.atlas-versions').scrollIntoViewIfNeeded()
  await look('index-zh-file')
  await button('重写', details(subject)).click()
  await look('index-zh-hint')
  await confirm('关闭')
  await button('对比新旧').click()
  await see(facts.purpose, dialog)
  await look('index-zh-job')
  await confirm('关闭')

  await button('撤销').click()
  await details(subject).locator('.purpose', { hasText: subject.purpose }).waitFor()
  await button('对比新旧').waitFor({ state: 'detached' })
}

await journey(async () => {
  await row('shop').waitFor()
  await visit('/project/shop')
  await browse()
  await rewrite()
  await undoInChinese()
})
