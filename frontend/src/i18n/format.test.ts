import { beforeEach, expect, test } from 'vitest'
import { baseName, bytes, dateKey, duration, percent, roughly } from './format'
import { render, setLanguage } from './translate'

beforeEach(() => setLanguage('en'))

test('large numbers follow the language', () => {
  expect(roughly(1_234_567)).toBe('1.2M')
  setLanguage('zh')
  expect(roughly(1_234_567)).toBe('120万')
})

test('nearly all is never shown as all', () => {
  expect([0, 0.999, 1].map(percent)).toEqual(['0%', '99%', '100%'])
})

test('sizes and durations pick their unit', () => {
  expect([999, 1500, 2_500_000].map(bytes)).toEqual(['999 B', '1.5 kB', '2.5 MB'])
  expect([0, 59_000, 60_000, 5_400_000].map(duration)).toEqual(['0.1 sec', '59 sec', '1 min', '1.5 hours'])
})

test('a date is the local one, also just before midnight', () => {
  expect(dateKey(new Date(2027, 0, 5, 23, 59))).toBe('2027-01-05')
})

test('a folder is named by its last part, on either system', () => {
  expect(['D:\\code\\我的 shop\\', '/home/a/shop', '/'].map(baseName)).toEqual(['我的 shop', 'shop', '/'])
})

test("a text has a singular, and a user's braces stay text", () => {
  const texts = { files: { en: '{count} files in {name}' }, 'files.one': { en: 'One file' } }
  expect(render(texts, 'files', { count: 1 })).toBe('One file')
  expect(render(texts, 'files', { count: 1200, name: '{count} $&' })).toBe('1,200 files in {count} $&')
})
