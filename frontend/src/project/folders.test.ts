import { expect, test } from 'vitest'
import { groupByFolder, tile, trailWithChanges } from './folders'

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

test('each tile lies in the box and has the area of its weight', () => {
  const box = { x: 0, y: 0, width: 300, height: 100 }
  for (let count = 1; count <= 12; count++) {
    const weights = Array.from({ length: count }, (_, index) => (count - index) ** 2)
    const total = weights.reduce((sum, weight) => sum + weight)
    const tiles = tile(weights, box)
    expect(tiles).toHaveLength(count)
    for (const [index, { x, y, width, height }] of tiles.entries()) {
      expect(width * height).toBeCloseTo((30_000 * weights[index]) / total)
      expect(x + width).toBeLessThan(box.width + 1e-6)
      expect(y + height).toBeLessThan(box.height + 1e-6)
    }
  }
})
