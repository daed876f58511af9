import type { ProjectChangeKind, ProjectFileChange } from '../api/types.gen'

/** The changes below one folder. The name is empty for the files that lie in the parent itself. */
export type Group = { name: string; total: number } & Record<ProjectChangeKind, number>

export function groupByFolder(files: ProjectFileChange[], parent: string) {
  const groups = new Map<string, Group>()
  for (const { path, kind } of files) {
    const end = path.indexOf('/', parent.length)
    const name = end < 0 ? '' : path.slice(parent.length, end + 1)
    const group = groups.get(name) ?? { name, total: 0, added: 0, changed: 0, removed: 0 }
    group.total++
    group[kind]++
    groups.set(name, group)
  }
  return [...groups.values()].sort((a, b) => b.total - a.total)
}

export type Box = { x: number; y: number; width: number; height: number }

/** Divides a box among weights, largest first, by halving along its longer side. */
export function tile(weights: number[], box: Box): Box[] {
  if (weights.length < 2) return weights.map(() => box)
  const total = weights.reduce((sum, weight) => sum + weight)
  let count = 1
  let first = weights[0]!
  while (count < weights.length - 1 && first + weights[count]! / 2 < total / 2) first += weights[count++]!
  const [start, size] = box.width >= box.height ? (['x', 'width'] as const) : (['y', 'height'] as const)
  const cut = (box[size] * first) / total
  return [
    ...tile(weights.slice(0, count), { ...box, [size]: cut }),
    ...tile(weights.slice(count), { ...box, [start]: box[start] + cut, [size]: box[size] - cut }),
  ]
}
