import type { AtlasFreshness, AtlasPlainEntry, AtlasCondition } from '../api/types.gen'
import type { Place } from './tree'

export type Standings = Map<string, AtlasCondition>
export type State = AtlasFreshness | 'waiting'

export const states: State[] = ['fresh', 'changed', 'waiting', 'removed', 'unknown']
export const axes = ['layer', 'module', 'importance', 'traits', 'scale'] as const
export type Axis = (typeof axes)[number]

/** An empty part lets everything through. A tag is its axis and its words, as in "layer:Persistence". */
export type Filter = { text: string; tag: string; state: State | 'findings' | '' }
export const noFilter: Filter = { text: '', tag: '', state: '' }

export const isFiltering = ({ text, tag, state }: Filter) => text.trim() !== '' || tag !== '' || state !== ''

export const freshnessOf = (file: Place, standings: Standings): State =>
  file.entry ? (standings.get(file.path)?.state ?? 'unknown') : 'waiting'

export function deservesALook(file: Place, standings: Standings) {
  const standing = standings.get(file.path)
  return !!standing?.alike || !!standing?.gone
}

export function wordsOn(axis: Axis, entry: AtlasPlainEntry | undefined) {
  const words = entry?.tags[axis] || []
  return Array.isArray(words) ? words : [words]
}

function textOf({ path, entry }: Place) {
  return [path, entry?.purpose, entry?.offers, entry?.watch, ...(entry?.related ?? [])].join('\n').toLowerCase()
}

export function filtered(files: Place[], { text, tag, state }: Filter, standings: Standings) {
  const wanted = text.toLowerCase().replaceAll('\\', '/').match(/\S+/g)
  const axis = axes.find((name) => tag.startsWith(`${name}:`))
  return files.filter((file) => {
    if (state === 'findings' && !deservesALook(file, standings)) return false
    if (state !== 'findings' && state !== '' && freshnessOf(file, standings) !== state) return false
    if (axis && !wordsOn(axis, file.entry).includes(tag.slice(axis.length + 1))) return false
    if (!wanted) return true
    const own = textOf(file)
    return wanted.every((word) => own.includes(word))
  })
}

/** How many files have each of an axis's tags, the commonest first. */
export function tagCounts(files: Place[], axis: Axis) {
  const counts = new Map<string, number>()
  for (const { entry } of files) {
    for (const words of wordsOn(axis, entry)) counts.set(words, (counts.get(words) ?? 0) + 1)
  }
  return [...counts].sort((a, b) => b[1] - a[1])
}
