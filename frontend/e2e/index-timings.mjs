import { writeFileSync } from 'node:fs'
import { button, facts, journey, page, picture, see, settled, tab, visit } from './kit.mjs'

const rounds = 5

/** Milliseconds from the next such event to the first frame that shows the selector. */
async function timed(event, selector, act) {
  await page.evaluate(
    ([name, wanted]) => {
      window.timing = new Promise((done) => {
        const wait = (start) =>
          requestAnimationFrame(() =>
            // A timer set in a frame runs once that frame is drawn.
            document.querySelector(wanted) ? setTimeout(() => done(performance.now() - start)) : wait(start),
          )
        addEventListener(name, ({ timeStamp }) => wait(timeStamp), { once: true, capture: true })
      })
    },
    [event, selector],
  )
  await act()
  await page.locator(selector).first().waitFor({ state: 'attached' })
  return page.evaluate(() => window.timing)
}

await journey(async () => {
  const samples = { paint: {}, choose: {}, filter: {} }
  await settled()
  for (const slug of facts.projects) {
    const note = (what, milliseconds) => (samples[what][slug] ??= []).push(milliseconds)
    for (let round = 0; round < rounds; round++) {
      await visit(`/project/${slug}/drift`)
      await settled()
      note('paint', await timed('click', '.atlas-map .files', () => tab('Index')))
      await see('deserve a look')
      await picture(`index-${slug}`)

      note('filter', await timed('input', '[role=treeitem][title$="cart.ts"]', () => page.getByRole('searchbox').fill('cart')))
      await page.getByRole('searchbox').fill('')
      await button('Clear the filter').waitFor({ state: 'detached' })
      note('choose', await timed('click', '.atlas-map .chosen', () => page.locator('.atlas-leading button').first().click()))
      await page.getByRole('tree').press('Home')
    }
  }
  writeFileSync(facts.report, JSON.stringify(samples))
})
