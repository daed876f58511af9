import assert from 'node:assert/strict'
import { fillSource } from './database-form.mjs'
import { button, confirm, dialog, facts, inspect, journey, page, row, see } from './kit.mjs'

await journey(async () => {
  await button('Review tables', row('shop')).click()
  await see('+ coupon', dialog)
  await inspect('database-review')
  await confirm('Accept these tables')
  await page.getByRole('button', { name: 'public.orders' }).waitFor()
  await inspect('databases')
  await page.getByRole('button', { name: 'public.orders' }).click()
  await see('The index connects no code to this table', dialog)
  await inspect('database-impact')
  await confirm('Close')

  await fillSource({ ...facts.large, settings: { ...facts.large.settings, id: 'warehouse' } })
  await button('Save and read the tables').click()
  await button('Next', dialog).click()
  await see('201–400 of 2,000', dialog)
  assert.ok((await dialog.locator('li').count()) < 40)
  await dialog.getByRole('searchbox').fill('table_1997')
  await see('public.table_1997', dialog)
})
