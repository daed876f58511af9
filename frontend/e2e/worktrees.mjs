import assert from 'node:assert/strict'
import { button, clipboard, facts, inspect, journey, page, row, see, text, visit } from './kit.mjs'

await journey(async () => {
  await see('older · fix/&amp;购物车', row('shop'))
  await inspect('worktrees-overview')

  await visit('/settings')
  await page.getByRole('combobox', { name: text('agents', 'connect') }).selectOption('Codex')
  await see('~/.codex/config.toml')
  await page.locator('pre').scrollIntoViewIfNeeded()
  await inspect('other-agents')
  await button(text('agents', 'copy')).click()
  assert.equal((await clipboard()).replaceAll('\r', ''), facts.codex.trim())

  await visit('/project/shop')
  await page.getByText(text('worktrees', 'title', { count: 2 }), { exact: true }).click()
  await see(text('worktrees', 'no_index'))
  await inspect('worktrees-project')
  await button(text('worktrees', 'add')).last().click()
  await page.waitForURL(/#\/add/)
  await see('shop-cart')
})
