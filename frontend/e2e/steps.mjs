import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { button, confirm, dialog, facts, inspect, journey, page, row, see, tab, visit } from './kit.mjs'

const focused = (target) => target.evaluate((element) => element === document.activeElement)

async function tabTo(target) {
  await target.waitFor()
  for (let presses = 0; !(await focused(target)); presses++) {
    assert.ok(presses < 40, `Tab never reaches ${target}`)
    await page.keyboard.press('Tab')
  }
}

async function mend(project, step, label, prepare) {
  await button(step, row(project)).click()
  await prepare()
  await inspect(`step-${project}`)
  await confirm(label)
  await see('Up to date', row(project))
}

await journey(async () => {
  await see('5 projects need your attention.')
  await inspect('overview-troubles')
  assert.doesNotMatch(await row('damaged').innerText(), /not saved to Git/)

  // With the keyboard alone. Escape hands the focus back.
  const review = button('Review test changes', row('tests'))
  await tabTo(review)
  await page.keyboard.press('Enter')
  await see('a_test.go', dialog)
  await inspect('step-tests')
  await page.keyboard.press('Escape')
  await review.and(page.locator(':focus')).waitFor()
  await page.keyboard.press('Enter')
  await see('a_test.go', dialog)
  await tabTo(button('I have seen them'))
  await page.keyboard.press('Enter')
  await see('Up to date', row('tests'))

  await mend('deleted', 'Tidy up deleted files', 'Remove 1 entry', () => see('b.go', dialog))
  await mend('damaged', 'Restore the index', 'Restore this version', () => see('This replaces', dialog))
  await mend('moved', 'Locate the folder', 'It is here now', async () => {
    await dialog.getByLabel('Path of a folder').fill(`"${facts.moved}"`)
    await page.keyboard.press('Enter')
  })

  // Names that look like markup or a placeholder stay as they are.
  await page.getByRole('link', { name: facts.hostile, exact: true }).click()
  await see(`${facts.hostile}/${facts.hostile}.go`)
  await tab('Search')
  await page.getByRole('searchbox').fill('needle')
  await see('package needle')
  await button('Update the index').click()
  await see(`Update the index of ${facts.hostile}`, dialog)
  await see('Entries to write', dialog)
  assert.equal(await page.locator('img[src=x]').count(), 0)
  await inspect('job-without-dsh')
  // A prompt that could not be copied does not open DSH.
  const requested = []
  page.on('request', (request) => requested.push(new URL(request.url()).pathname))
  await page.evaluate(() => (navigator.clipboard.writeText = () => Promise.reject(new Error('no clipboard'))))
  await button('Copy the prompt and open DSH', dialog).click()
  await dialog.getByRole('alert').waitFor()
  assert.ok(!requested.includes('/api/dsh.open'))
  await inspect('toast-in-dialog')
  await confirm('Close')

  await visit('/project/deleted')
  await button('Save the index to Git').click()
  await confirm('Save')
  await button('Save the index to Git').waitFor({ state: 'detached' })
  await tab('History')
  await button('Export for an audit').click()
  await see('aoci-evidence-deleted')

  await tab('Connection')
  rmSync(facts.patch)
  await button('Write the entry again').click()
  await see('Saved, but not loaded yet')

  await visit('/project/tests/options')
  await page.getByLabel('Hour').selectOption('22')
  await page.getByLabel('Minute').selectOption('30')
  await button('Sat').click()
  const saved = page.waitForResponse((response) => response.request().postData()?.includes('[1,2,3,4,5]') ?? false)
  await button('Sun').click()
  await saved

  // Nobody looks at a paused project, so its last verdict is no longer vouched for.
  await visit('/project/damaged')
  await see('Nothing has changed')
  await tab('Options')
  await page.getByRole('switch', { name: 'Pause' }).click()
  await button('Resume').waitFor()
  await tab('Changes')
  await see('No changes to show')
  await button('Resume').click()
  await see('Nothing has changed')

  await visit('/project/moved/options')
  await button('Remove…').click()
  await button('Remove', dialog).click()
  await row('tests').waitFor()
  await row('moved').waitFor({ state: 'detached' })

  await visit('/settings')
  const threshold = page.getByLabel('Or once this many files are changed')
  await threshold.fill('0')
  await threshold.press('Enter')
  await page.getByRole('alert').waitFor()
  await threshold.fill('25')
  await threshold.press('Enter')
  await page.getByRole('alert').waitFor({ state: 'detached' })
  await button('For an hour').click()
  await visit('/')
  await button('Resume').click()
  await button('Resume').waitFor({ state: 'detached' })
})
