import { expect, test } from 'vitest'
import { parseRoute, projectPage } from './route'

test.each(['', '#', '#/'])('"%s" is the overview', (hash) => {
  expect(parseRoute(hash)).toEqual({ page: '', slug: '', part: '' })
})

test.each(['#/settings', '#settings', '#/settings/'])('"%s" is the settings', (hash) => {
  expect(parseRoute(hash)).toEqual({ page: 'settings', slug: '', part: '' })
})

test("a project's address reads back as it was written", () => {
  expect(parseRoute(`#${projectPage('my-shop')}`)).toEqual({ page: 'project', slug: 'my-shop', part: '' })
  expect(parseRoute(`#${projectPage('my-shop', 'history')}`)).toEqual({ page: 'project', slug: 'my-shop', part: 'history' })
})
