import assert from 'node:assert/strict'
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { button, facts, inspect, journey, page, see, visit } from './kit.mjs'

// The snapshot is not told of every byte, so a reload is what shows where a silent download stands.
async function reloadUntil(share) {
  while (!(await page.getByText(share).isVisible())) {
    await page.reload()
    await button('Cancel').waitFor()
  }
}

await journey(async () => {
  await see('Welcome to AOCI Tray')
  await visit('/add')
  await button('Accept and install').click()
  await button('Cancel').waitFor()
  await reloadUntil('40%')
  await button('Cancel').click()
  await button('Cancel').waitFor({ state: 'detached' })
  await button('Accept and install').click()
  await button('Cancel').waitFor()
  await reloadUntil('80%')

  execFileSync(facts.exe, ['quit'])
  await see('AOCI Tray has quit')
  assert.equal(await page.getByRole('progressbar').count(), 0, 'nothing is shown as still running')
  await inspect('ended')

  // The test ends this resident, as it would have ended the first.
  const resident = spawn(facts.exe, ['serve'], { stdio: ['ignore', 'pipe', 'ignore'] })
  const [printed] = await once(resident.stdout, 'data')
  resident.stdout.unref()
  resident.unref()
  await page.goto(JSON.parse(printed).url)
  await page.getByRole('heading', { level: 1 }).waitFor()
  await visit('/add')
  await button('Accept and install').click()
  await page.getByLabel('Path of a folder').waitFor()
})
