import assert from 'node:assert/strict'
import { dialog, expectTidy, inspect, journey, page, picture, see, settled, visit, windowSize } from './kit.mjs'

const tabs = ['drift', 'index', 'history', 'spending', 'search', 'notes', 'databases', 'connection', 'options']
const screens = ['', 'add', 'changes', 'diagnostics', 'settings', 'guide', ...tabs.map((name) => `project/storefront/${name}`)]

async function tour(look) {
  for (const screen of screens) {
    await visit(`/${screen}`)
    await settled()
    if (screen.endsWith('search')) {
      await page.getByRole('searchbox').fill('payment session')
      await page.locator('ol pre').first().waitFor()
    }
    await look(screen.split('/').at(-1) || 'overview')
  }
}

await journey(async () => {
  await see('2 projects need your attention.')
  await tour((name) => inspect(`en-${name}`))
  await visit('/project/storefront/history')
  await page.getByRole('button', { name: 'Check by you' }).first().click()
  await see('coupons/cart.ts', dialog)
  await inspect('en-run')

  await page.setViewportSize({ width: 800, height: 600 })
  await visit('/project/storefront')
  const tops = await page.getByRole('tab').evaluateAll((all) => all.map((one) => one.getBoundingClientRect().top))
  assert.deepEqual([tops.length, new Set(tops).size], [tabs.length, 1], 'all the tabs fit one line')

  // The window at 200% on a small screen.
  await page.setViewportSize({ width: 600, height: 400 })
  await tour(async (name) => {
    await picture(`small-${name}`)
    await expectTidy(`${name} at 200%`)
  })
  await page.setViewportSize(windowSize)

  await visit('/settings')
  await page.getByLabel('Language', { exact: true }).selectOption('zh')
  await page.getByLabel('外观').selectOption('dark')
  await page.locator('html[lang=zh-CN][data-theme=dark]').waitFor()
  await page.getByLabel('外观').selectOption('')
  await page.locator('html[data-theme=light]').waitFor()
  await tour(async (name) => {
    await picture(`zh-${name}-light`)
    await expectTidy(`${name} in Chinese`)
    assert.doesNotMatch(await page.locator('main').innerText(), /\b(the|and|is|of)\b/, `${name} is all in Chinese`)
  })
})
