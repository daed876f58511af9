import { expect, test } from 'vitest'
import { groupByFolder, trailWithChanges } from './folders'

const changed = (...paths) => paths.map((path) => ({ path, kind: 'changed' }))

test('changes are counted by folder and kind, largest first', () => {
  const files = [...changed('a.go', 'src/b.go', 'src/x/c.go'), { path: 'src/d.go', kind: 'added' }]
  expect(groupByFolder(files, '')).toEqual([
    { name: 'src/', total: 3, added: 1, changed: 2, removed: 0 },
    { name: '', total: 1, added: 0, changed: 1, removed: 0 },
  ])
})

test('a folder that holds every change is looked into', () => {
  const groups = groupByFolder(changed('src/app/一/a.go', 'src/app/二/b.go'), '')
  expect(groups.map((group) => group.name)).toEqual(['src/app/一/', 'src/app/二/'])
})

test('an opened folder is left once its changes have gone', () => {
  const trail = ['src/', 'cart/']
  expect(trailWithChanges(trail, changed('src/cart/a.go'))).toEqual(trail)
  expect(trailWithChanges(trail, changed('src/cartoon.go'))).toEqual(['src/'])
  expect(trailWithChanges(trail, changed('docs/a.md'))).toEqual([])
})
