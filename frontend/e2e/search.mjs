import assert from 'node:assert/strict'
import { button, confirm, dialog, inspect, journey, page, row, see, tab, visit } from './kit.mjs'

await journey(async () => {
  await row('shop').waitFor()
  await visit('/project/shop/search')
  await page.getByRole('searchbox').fill('refund order')
  await button('Show more').waitFor()
  const hits = page.locator('ol > li')
  assert.equal(await hits.count(), 8)
  await inspect('search-results')
  await button('Show more').click()
  await hits.nth(11).waitFor()
  await button('Show more').waitFor({ state: 'detached' })

  await tab('History')
  await tab('Search')
  assert.equal(await page.getByRole('searchbox').inputValue(), 'refund order')
  await hits.nth(11).waitFor()

  await button('Open src/refund3.go').click()
  await see('password = "•••"', dialog)
  assert.match(await dialog.locator('mark').innerText(), /^func RefundOrder/)
  await inspect('search-file')
  const found = await dialog.locator('mark').boundingBox()
  assert.ok(found.y > 0 && found.y < 600, 'the found lines are in sight')
  await confirm('Close')
})
