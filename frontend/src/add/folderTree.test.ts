import { expect, test } from 'vitest'
import { afterTick, chainFrom, folderRows } from './folderTree'

const paths = ['app-old', 'app', 'app/[locale]', 'app/[locale]/关于', 'app/api', 'src', 'src/main', 'src/main/java']
const folders = paths.map((path) => ({ path, files: 1, lines: 1, unsent: 0 }))
const ticks = (unfolded, exclude) => Object.fromEntries(folderRows(folders, unfolded, exclude).map((row) => [row.path, row.ticked]))

test('a folder shows only while every folder above it is unfolded', () => {
  expect(Object.keys(ticks(['app/[locale]'], []))).toEqual(['app-old', 'app', 'src'])
  expect(folderRows(folders, ['app', 'app/[locale]'], [])[3]).toMatchObject({ name: '关于', depth: 2, hasChildren: false })
})

test('leaving a folder out unticks what it holds, and not a neighbour with a longer name', () => {
  expect(ticks(['app'], ['app'])).toEqual({ 'app-old': true, app: false, 'app/[locale]': false, 'app/api': false, src: true })
  const locked = folderRows(folders, ['app'], ['app']).filter((row) => row.locked)
  expect(locked.map((row) => row.path)).toEqual(['app/[locale]', 'app/api'])
})

test('a folder with something left out deep inside is mixed, and a click brings all of it back', () => {
  const exclude = ['app/[locale]/关于', 'app-old']
  expect(ticks([], exclude)).toEqual({ 'app-old': false, app: 'mixed', src: true })
  expect(afterTick(exclude, { path: 'app', ticked: 'mixed' })).toEqual(['app-old'])
})

test('two clicks on a folder change nothing', () => {
  const once = afterTick(['src'], { path: 'app/[locale]', ticked: true })
  expect(once).toEqual(['src', 'app/[locale]'])
  expect(afterTick(once, { path: 'app/[locale]', ticked: false })).toEqual(['src'])
})

test('one click unfolds a chain of lone folders', () => {
  expect(chainFrom(folders, 'src')).toEqual(['src', 'src/main', 'src/main/java'])
  expect(chainFrom(folders, 'app')).toEqual(['app'])
})
