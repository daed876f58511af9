import assert from 'node:assert/strict'
import { inspect, journey, page, see, visit } from './kit.mjs'

const field = (label) => page.getByLabel(label, { exact: true })
const gone = (text) => page.getByText(text).waitFor({ state: 'detached' })

async function type(label, text) {
  await field(label).fill(text)
  await field(label).press('Enter')
}

await journey(async () => {
  await visit('/settings')
  const quiet = 'But only after this many minutes without an edit'

  await type(quiet, '')
  await see('This needs a whole number.')
  await see('Not saved. 30 is still in use.')
  await type('Or once this many files are changed', '7')

  await type('Proxy', '7890')
  await see('The proxy address cannot be understood.')
  await type('Mirror', '127.0.0.1:1/aoci/')
  await page.locator('input[value="https://127.0.0.1:1/aoci"]').waitFor()
  // Saving one line leaves the failures of the others in place.
  await see('The proxy address cannot be understood.')
  await see('This needs a whole number.')
  await inspect('settings-refused')

  await field(quiet).press('Escape')
  await gone('This needs a whole number.')
  assert.equal(await field(quiet).inputValue(), '30')
  await field('Proxy').fill('')
  await gone('The proxy address cannot be understood.')
  await type('Proxy', 'me@127.0.0.1:1')
  await see('No password is saved for it.')

  await type('Path of a folder', '~/no such folder')
  await see('cannot be found')
  await type('Path of a folder', '~/other dsh')
  await page.getByRole('checkbox', { name: /other dsh/, checked: true }).waitFor()
  await gone('cannot be found')

  // While Chinese is being typed, Enter only picks a word.
  await field('Path of a folder').fill('~/xiangmu')
  await field('Path of a folder').dispatchEvent('keydown', { key: 'Enter', isComposing: true })
  assert.equal(await field('Path of a folder').inputValue(), '~/xiangmu')

  // A failure that comes after its page was left is still told, until something succeeds.
  const held = new Promise((hold) => page.route('**/settings.change', hold, { times: 1 }))
  await type('Mirror', 'no such mirror')
  const request = await held
  await visit('/diagnostics')
  await page.getByRole('heading', { name: 'Diagnostics' }).waitFor()
  await request.continue()
  await page.locator('.toasts').getByRole('alert').waitFor()
  await visit('/settings')
  await page.getByLabel('Appearance').selectOption('light')
  await page.getByRole('alert').waitFor({ state: 'detached' })
})
