// What the scripts share. app/browsertest runs each of them with one argument, which is `given`.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import axe from 'axe-core'
import { chromium } from 'playwright-core'

const given = JSON.parse(process.argv[2])
const pictures = process.env.AOCI_TRAY_TEST_PICTURES
const browser = await chromium.launch({ executablePath: given.browser })

export const { facts } = given
export const windowSize = { width: 1080, height: 720 }
export const page = await browser.newPage({
  viewport: windowSize,
  locale: 'en-US',
  reducedMotion: 'reduce',
  permissions: ['clipboard-read', 'clipboard-write'],
})
export const dialog = page.getByRole('dialog')

const complaints = []
page.setDefaultTimeout(120_000)
page.on('pageerror', (error) => complaints.push(error.stack))
page.on('dialog', (alert) => complaints.push(`a script ran: ${alert.message()}`))
page.on(
  'console',
  (message) =>
    message.type() === 'error' && !message.text().startsWith('Failed to load resource') && complaints.push(message.text()),
)

export const button = (name, within = page) => within.getByRole('button', { name, exact: true })
export const see = (words, within = page) => within.getByText(words).first().waitFor()
export const row = (name) => page.getByRole('listitem').filter({ has: page.getByRole('link', { name, exact: true }) })
export const tab = (name) => page.getByRole('tab', { name }).click()
export const clipboard = () => page.evaluate(() => navigator.clipboard.readText())

/** A text in the language of facts.language. The catalogue is a folder of the window, or one of the backend's files. */
export function text(catalogue, key, args = {}) {
  const file = catalogue.endsWith('.json') ? `../../backend/i18n/locales/${catalogue}` : `../src/${catalogue}/texts.json`
  const texts = JSON.parse(readFileSync(new URL(file, import.meta.url), 'utf8'))
  return texts[key][facts.language].replace(/\{(\w+)\}/g, (_, name) => args[name])
}

/** Goes to a page as a link would, and waits until it has left the last one. */
export const visit = (hash) =>
  page.evaluate(
    (to) =>
      location.hash === to ||
      new Promise((done) => {
        addEventListener('hashchange', () => requestAnimationFrame(done), { once: true })
        location.hash = to
      }),
    `#${hash}`,
  )

export async function confirm(label) {
  await button(label, dialog).click()
  await dialog.waitFor({ state: 'detached' })
}

/** Waits until nothing is loading or moving. */
export async function settled() {
  await page.waitForFunction(() => document.querySelector('h1') && !document.querySelector('.fui-Spinner'))
  await page.evaluate(async () => {
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))
    document
      .getAnimations()
      .filter((animation) => animation.effect.getTiming().iterations !== Infinity)
      .forEach((animation) => animation.finish())
  })
}

export async function picture(name) {
  if (!pictures) return
  // Scratch folders are shown as if they lay in the home folder.
  await page.evaluate((home) => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT)
    while (texts.nextNode())
      texts.currentNode.data = texts.currentNode.data.replaceAll(home, '~').replace(/\/\S+\/Test\w+\/\d+\//g, '~/code/')
  }, given.home)
  await page.screenshot({ path: join(pictures, `${name}.png`) })
}

/** Checks what is on show: no raw text key, nothing wider than the window, and no serious axe-core finding in either theme. */
export async function inspect(name, themes = ['dark', 'light']) {
  if (await page.evaluate(() => !window.axe)) await page.evaluate(axe.source)
  for (const theme of themes) {
    await page.emulateMedia({ colorScheme: theme })
    await page.locator(`html[data-theme=${theme}]`).waitFor()
    await settled()
    await picture(`${name}-${theme}`)
    const { violations } = await page.evaluate(
      (runOnly) => window.axe.run({ runOnly, resultTypes: ['violations'] }),
      theme === 'dark' ? ['color-contrast'] : undefined,
    )
    for (const { id, impact, nodes } of violations) {
      // Tabster's own focus guards are hidden from screen readers on purpose, and hand the focus on at once.
      const ours = nodes.filter((node) => !node.html.includes('data-tabster-dummy'))
      if (['serious', 'critical'].includes(impact) && ours.length > 0)
        complaints.push(`${name}, ${theme}: ${id}: ${ours[0].html} ${ours[0].failureSummary}`)
    }
  }
  await expectTidy(name)
}

export async function expectTidy(name) {
  const { shown, overflow } = await page.evaluate(() => ({
    shown: document.body.innerText,
    overflow: [...document.querySelectorAll('html, main, .modal-content')].some((box) => box.scrollWidth > box.clientWidth + 1),
  }))
  const raw = shown
    .replaceAll(facts?.hostile ?? '', '')
    .match(/\{[a-z_]+\}|\b(error|summary|state|action|change|step|db)\.[a-z]+_?[a-z]{3,}\b|undefined|NaN/)
  if (raw) complaints.push(`${name} shows "${raw[0]}"`)
  if (overflow) complaints.push(`${name} is wider than the window`)
}

export async function journey(steps) {
  try {
    await page.goto(given.url)
    await steps()
    assert.deepEqual(complaints, [])
  } catch (error) {
    console.error(`The page shows:\n${await page.locator('body').innerText()}\n${complaints.join('\n')}`)
    throw error
  } finally {
    await browser.close()
  }
}
