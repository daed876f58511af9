import assert from 'node:assert/strict'
import { journey, page, picture, row, see } from './kit.mjs'

/** Times are printed and never asserted. What keeps the page light is how little it draws. */
async function timed(what, steps) {
  const start = performance.now()
  await steps()
  console.log(`${what}: ${Math.round(performance.now() - start)} ms`)
}

await journey(async () => {
  await timed('200 projects', () => see('200 projects need your attention.'))
  assert.equal(await page.locator('.project').count(), 200)
  await page.getByRole('searchbox').fill('project 0')
  await page.locator('.project').nth(1).waitFor({ state: 'detached' })

  await timed('50,000 files', async () => {
    await row('project 0').getByRole('link').click()
    await see('Changed 50,000')
  })
  await picture('large')
  const list = page.getByRole('region', { name: 'Files that differ from the index' })
  await timed('to the last file', async () => {
    await list.press('End')
    await see('file49999.go', list)
  })
  assert.ok((await list.locator('li').count()) < 40)
  await timed('into a folder', async () => {
    await page.getByRole('button', { name: 'area3/' }).click()
    await see('Changed 1,250')
  })
  await page.getByRole('searchbox').fill('FILE00043')
  await see(/^Changed 1$/)
})
