// Every chapter of Help, in both languages, with nothing fetched from elsewhere.
import assert from 'node:assert/strict'
import { expectTidy, inspect, journey, page, visit, windowSize } from './kit.mjs'

const hosts = new Set()
page.on('request', (request) => hosts.add(new URL(request.url()).host))

async function readEveryChapter(language, help) {
  await page.getByRole('link', { name: help }).click()
  await page.getByRole('tabpanel').waitFor()
  const chapters = await page.getByRole('tab').all()
  assert.equal(chapters.length, 6)
  for (const [position, chapter] of chapters.entries()) {
    await chapter.click()
    await page.getByRole('heading', { level: 2, name: await chapter.innerText() }).waitFor()
    // decode() fails for a picture that did not load.
    await page.evaluate(() => Promise.all([...document.images].map((image) => image.decode())))
    assert.doesNotMatch(await page.getByRole('tabpanel').innerText(), /[*|#]/, 'no Markdown is left as it was typed')
    await expectTidy(`${language}-help-${position + 1}`)
  }
}

await journey(async () => {
  await readEveryChapter('en', 'Help')
  await visit('/help/2')
  await inspect('en-help')

  await visit('/settings')
  await page.getByLabel('Language', { exact: true }).selectOption('zh')
  await page.setViewportSize({ width: 600, height: 400 })
  await readEveryChapter('zh', '帮助')
  await page.setViewportSize(windowSize)
  await visit('/help/4')
  await inspect('zh-help')

  assert.deepEqual([...hosts], [new URL(page.url()).host])
})
