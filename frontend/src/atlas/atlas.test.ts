import { expect, test } from 'vitest'
import { filtered, noFilter } from './filter'
import { layOut, tileAt } from './layout'
import { filesIn, treeOf } from './tree'
import { differences, plainFields } from './words'

const item = (path, size = 1000, rest = {}) => ({ path, size, rank: 5, purpose: '', tags: { layer: 'Code' }, ...rest })

test('folders come first, lone ones are joined, and tables have a folder of their own', () => {
  const items = [item('a10.go'), item('a9.go', 5, { related: ['a10.go'] }), item('src/main/java/A.java'), item('database://shop/public/t', 0)]
  const { top, byPath, namedBy } = treeOf(items, [{ path: 'new.go', size: 7 }, { path: 'a9.go', size: 1 }])
  expect(top.children.map(({ name }) => name)).toEqual(['database/shop/public', 'src/main/java', 'a9.go', 'a10.go', 'new.go'])
  expect([top.count, top.size]).toEqual([5, 2012])
  expect(byPath.get('src/').path).toBe('src/main/java/')
  expect(namedBy.get('a10.go')).toEqual(['a9.go'])
})

test('every file has a tile inside the map, and is what a click on its middle finds', () => {
  let seed = 7
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below
  const folders = () => Array.from({ length: random(5) }, () => `d${random(4)}/`).join('')
  const { top } = treeOf(Array.from({ length: 500 }, (_, i) => item(`${folders()}f${i}`, random(10) ** 6)), [])
  const tiles = layOut(top, { x: 0, y: 0, width: 480, height: 270 })
  const files = tiles.filter(({ place }) => !place.children)
  expect(new Set(files.map(({ place }) => place.path))).toEqual(new Set(filesIn(top).map(({ path }) => path)))
  for (const { x, y, width, height, place } of files) {
    expect([x >= 0, y >= 0, width > 0, height > 0, x + width <= 480, y + height <= 270]).not.toContain(false)
    expect(tileAt(tiles, x + width / 2, y + height / 2).place.path).toBe(place.path)
  }
})

test('the filters hold together', () => {
  const { files } = treeOf([item('src/pay.go', 1, { watch: '先加锁' }), item('src/cart.go')], [{ path: 'src/new.go', size: 1 }])
  const standings = new Map([['src/pay.go', { state: 'changed', alike: 5 }]])
  const names = (filter) => filtered(files, { ...noFilter, ...filter }, standings).map(({ name }) => name)
  expect(names({ text: ' SRC\\  加锁 ' })).toEqual(['pay.go'])
  expect(names({ tag: 'layer:Code' })).toEqual(['pay.go', 'cart.go'])
  expect(names({ state: 'waiting' })).toEqual(['new.go'])
  expect(names({ state: 'fresh' })).toEqual([])
  expect(names({ state: 'findings', text: 'cart' })).toEqual([])
})

test('new words are marked in both languages', () => {
  const marked = (text, other) => differences(text, other).map((part) => (part.differs ? `[${part.text}]` : part.text)).join('')
  expect(marked('Charges a saved bank card', 'Charges a card')).toBe('Charges a [saved bank ]card')
  expect(marked('处理用户退款', '处理用户订单')).toBe('处理用户[退款]')
})

test("an entry's line is read without aoci's marks", () => {
  expect(plainFields('[id].ts[EB7S]: F:订单页 | R:code:a.ts | A:GET,POST | S:a | b')).toEqual({ purpose: '订单页', offers: 'GET, POST', watch: 'a | b' })
  expect(plainFields('a.go[CG5T]: F:Sample | R:- | A:- | S:-')).toEqual({ purpose: 'Sample', offers: '', watch: '' })
  expect(plainFields('no entry').purpose).toBe('no entry')
})
