import { tile, type Box } from '../ui/tile'
import { isTable, type Place } from './tree'

export type Tile = Box & { place: Place; titled: boolean }

export const titleHeight = 18
// A table has no source, and the smallest file must still have a tile.
const tableBytes = 4000
const leastBytes = 200

/** Lays a folder's contents out in a box. A folder's tile comes before those inside it. */
export function layOut(folder: Place, box: Box): Tile[] {
  const weights = new Map<Place, number>()
  const weigh = (place: Place): number => {
    const ownWeight = isTable(place.path) ? tableBytes : Math.max(place.size, leastBytes)
    const weight = place.children?.reduce((sum, child) => sum + weigh(child), 0) ?? ownWeight
    weights.set(place, weight)
    return weight
  }
  weigh(folder)

  const tiles: Tile[] = []
  const fill = (children: Place[], space: Box) => {
    const largestFirst = children.toSorted((a, b) => weights.get(b)! - weights.get(a)!)
    const boxes = wideTiles(
      largestFirst.map((child) => weights.get(child)!),
      space,
    )
    largestFirst.forEach((place, index) => {
      const own = inset(boxes[index]!, place.children ? 1.5 : 0.5)
      const titled = place.children !== undefined && own.width > 56 && own.height > 2.5 * titleHeight
      tiles.push({ ...own, place, titled })
      if (place.children) fill(place.children, titled ? belowTitle(own) : own)
    })
  }
  fill(folder.children ?? [], box)
  return tiles
}

/** Tiles a box as if it were narrower, and stretches the result: a name needs width more than height. */
function wideTiles(weights: number[], box: Box) {
  const stretch = 1.7
  const narrow = tile(weights, { ...box, x: box.x / stretch, width: box.width / stretch })
  return narrow.map((one) => ({ ...one, x: one.x * stretch, width: one.width * stretch }))
}

/** Leaves a gap around a box, but never one that would swallow it. */
function inset({ x, y, width, height }: Box, wanted: number): Box {
  const gap = Math.min(wanted, width / 8, height / 8)
  return { x: x + gap, y: y + gap, width: width - 2 * gap, height: height - 2 * gap }
}

const belowTitle = ({ x, y, width, height }: Box): Box => ({
  x: x + 2,
  y: y + titleHeight,
  width: width - 4,
  height: height - titleHeight - 2,
})

/** The innermost tile at a point. */
export const tileAt = (tiles: Tile[], x: number, y: number) =>
  tiles.findLast((box) => x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height)
