import { inspect, journey, page, see, visit } from './kit.mjs'

await journey(async () => {
  await visit('/project/storefront/options')
  await page.getByRole('radio', { name: /Read the whole index.*\d\S* tokens/, checked: true }).waitFor()
  await page.getByRole('radio', { name: /Start from a brief.*\d\S* tokens/ }).click()
  await page.getByRole('radio', { name: /Start from a brief/, checked: true }).waitFor()
  await page.getByText('See the brief').click()
  await see('checkout/cart.ts[')
  await page.locator('.reading-brief').scrollIntoViewIfNeeded()
  await inspect('en-reading')

  await visit('/settings')
  await page.getByLabel('Language', { exact: true }).selectOption('zh')
  await page.locator('html[lang=zh-CN]').waitFor()
  await visit('/project/storefront/options')
  await page.getByText('查看简报').scrollIntoViewIfNeeded()
  await inspect('zh-reading', ['light'])
})
