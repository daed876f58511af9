import { expect, test } from 'vitest'
import { tile } from './tile'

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
