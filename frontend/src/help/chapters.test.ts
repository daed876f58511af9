import { expect, test } from 'vitest'
import { chapters, pictureAddress } from './chapters'

const catalogues = import.meta.glob(['../*/texts.json', '../../../backend/i18n/locales/*.json'], { eager: true, import: 'default' })
const texts = Object.values(catalogues).flatMap((catalogue) => Object.values(catalogue))

function found(language, pattern) {
  return chapters(language).flatMap(({ markdown }) => [...markdown.matchAll(pattern)].map((match) => match[1]))
}

test.each(['en', 'zh'])('all that the guide has in bold is a text of the window (%s)', (language) => {
  const known = new Set(texts.map((text) => text[language].replace('{count}', '20')))
  const bold = found(language, /\*\*(.+?)\*\*/g)
  expect(bold).not.toEqual([])
  expect(bold.filter((words) => !known.has(words))).toEqual([])
})

test.each(['en', 'zh'])('the guide needs nothing that the window lacks (%s)', (language) => {
  const targets = found(language, /\]\((.+?)\)/g)
  expect(targets).not.toEqual([])
  expect(targets.filter((target) => !pictureAddress(target))).toEqual([])
})

test('both languages have the same headings, steps, rows and pictures', () => {
  const outline = (language) => found(language, /^(#+|\d+\.|[-|!])/gm)
  expect(outline('zh')).toEqual(outline('en'))
})
