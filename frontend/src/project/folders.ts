import type { HistoryDriftKind, HistoryFileChange } from '../api/types.gen'

/** The changes below one folder. The name is empty for the files that lie in the parent itself. */
export type Group = { name: string; total: number } & Record<HistoryDriftKind, number>

export function groupByFolder(files: HistoryFileChange[], parent: string): Group[] {
  const groups = new Map<string, Group>()
  for (const { path, kind } of files) {
    const end = path.indexOf('/', parent.length)
    const name = end < 0 ? '' : path.slice(parent.length, end + 1)
    const group = groups.get(name) ?? { name, total: 0, added: 0, changed: 0, removed: 0 }
    group.total++
    group[kind]++
    groups.set(name, group)
  }
  const largestFirst = [...groups.values()].sort((a, b) => b.total - a.total)
  const lone = groups.size === 1 ? largestFirst[0]!.name : ''
  if (!lone) return largestFirst
  // One tile tells nothing, so a folder that holds every change is looked into.
  const inner = groupByFolder(files, parent + lone)
  for (const group of inner) group.name = lone + group.name
  return inner
}

/** The opened folders, down to the last one that still holds a change. */
export function trailWithChanges(trail: string[], files: HistoryFileChange[]): string[] {
  const folder = trail.join('')
  if (trail.length === 0 || files.some(({ path }) => path.startsWith(folder))) return trail
  return trailWithChanges(trail.slice(0, -1), files)
}

export type Box = { x: number; y: number; width: number; height: number }

/** Divides a box among weights, largest first, by halving along its longer side. */
export function tile(weights: number[], box: Box): Box[] {
  if (weights.length < 2) return weights.map(() => box)
  const total = weights.reduce((sum, weight) => sum + weight)
  let count = 1
  let first = weights[0]!
  // The first part takes weights for as long as that brings it nearer to half.
  while (count < weights.length - 1 && first + weights[count]! / 2 < total / 2) {
    first += weights[count]!
    count++
  }
  const [start, size] = box.width >= box.height ? (['x', 'width'] as const) : (['y', 'height'] as const)
  const cut = (box[size] * first) / total
  return [
    ...tile(weights.slice(0, count), { ...box, [size]: cut }),
    ...tile(weights.slice(count), { ...box, [start]: box[start] + cut, [size]: box[size] - cut }),
  ]
}
