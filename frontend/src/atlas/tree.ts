import type { AtlasItem, AtlasPlainEntry } from '../api/types.gen'

/** A file, a table or a folder. A folder's path ends in a slash, and the top's is empty. */
export type Place = {
  path: string
  name: string
  /** Bytes of source, and the number of files and tables, at or below it. */
  size: number
  count: number
  parent?: Place
  /** Only a folder has children, and a new file has no entry yet. */
  children?: Place[]
  entry?: AtlasPlainEntry
}

export type Tree = {
  top: Place
  files: Place[]
  byPath: Map<string, Place>
  /** For each path, the paths whose entries name it. */
  namedBy: Map<string, string[]>
}

export const tables = 'database://'
export const isTable = (path: string) => path.startsWith(tables)

function parentOf(path: string) {
  if (path === tables) return ''
  const withoutLastSlash = path.replace(/\/$/, '')
  return withoutLastSlash.slice(0, withoutLastSlash.lastIndexOf('/') + 1)
}

/** Builds the tree of what has an entry, and of the new files that wait for one. */
export function treeOf(items: AtlasItem[], waiting: Array<{ path: string; size: number }>): Tree {
  const top: Place = { path: '', name: '', size: 0, count: 0, children: [] }
  const tree: Tree = { top, files: [], byPath: new Map([['', top]]), namedBy: new Map() }

  const insert = (path: string, rest: Pick<Place, 'children' | 'entry'>): Place => {
    const folder = parentOf(path)
    const parent = tree.byPath.get(folder) ?? insert(folder, { children: [] })
    const place = { path, name: path.slice(folder.length).replace(/:?\/+$/, ''), size: 0, count: 0, parent, ...rest }
    parent.children!.push(place)
    tree.byPath.set(path, place)
    return place
  }
  const addFile = (path: string, size: number, entry?: AtlasPlainEntry) => {
    const file = insert(path, { entry })
    tree.files.push(file)
    for (let place: Place | undefined = file; place; place = place.parent) {
      place.size += size
      place.count++
    }
  }

  for (const item of items) {
    addFile(item.path, item.size, item)
    for (const named of item.related ?? []) {
      if (!tree.namedBy.has(named)) tree.namedBy.set(named, [])
      tree.namedBy.get(named)!.push(item.path)
    }
  }
  for (const { path, size } of waiting) if (!tree.byPath.has(path)) addFile(path, size)
  tidy(top, tree)
  return tree
}

const byName = new Intl.Collator(undefined, { numeric: true }).compare

/** Puts folders first, and joins a folder that holds only another to it, as in "src/main/java". */
function tidy(folder: Place, tree: Tree) {
  folder.children = folder.children!.map((child) => {
    const joined: string[] = []
    while (child.children?.length === 1 && child.children[0]!.children) {
      const inner = child.children[0]!
      inner.name = `${child.name}/${inner.name}`
      inner.parent = folder
      joined.push(child.path)
      child = inner
    }
    for (const path of joined) tree.byPath.set(path, child)
    if (child.children) tidy(child, tree)
    return child
  })
  folder.children.sort((a, b) => Number(!a.children) - Number(!b.children) || byName(a.name, b.name))
}

/** The places from the top down to this one. */
export const trailTo = (place: Place): Place[] => (place.parent ? [...trailTo(place.parent), place] : [place])

export const filesIn = (place: Place): Place[] => place.children?.flatMap(filesIn) ?? [place]

/** The files, and every folder above one of them. */
export function withFolders(files: Place[]) {
  const places = new Set<Place>()
  for (const file of files) {
    for (let place: Place | undefined = file; place && !places.has(place); place = place.parent) places.add(place)
  }
  return places
}
