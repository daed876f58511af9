import { writeFileSync } from 'node:fs'
import { facts, journey, page, picture, see, settled, tab, visit } from './kit.mjs'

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

      note('choose', await timed('click', '.atlas-map .chosen', () => page.locator('.atlas-map').click({ position: { x: 30, y: 90 } })))
      note('filter', await timed('input', '[role=treeitem][aria-level="4"][title$="cart.ts"]', () => page.getByRole('searchbox').fill('cart')))
      await page.getByRole('searchbox').fill('')
      await page.getByRole('tree').press('Home')
    }
  }
  writeFileSync(facts.report, JSON.stringify(samples))
})
