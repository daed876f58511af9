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
