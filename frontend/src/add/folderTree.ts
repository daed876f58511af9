import type { ScopeFolder } from '../api/types.gen'

export type FolderRow = ScopeFolder & {
  name: string
  depth: number
  hasChildren: boolean
  /** "mixed" is a folder with something left out below it. */
  ticked: boolean | 'mixed'
  /** A folder above it is left out, so it cannot be ticked by itself. */
  locked: boolean
}

const parentOf = (path: string) => path.slice(0, Math.max(path.lastIndexOf('/'), 0))
export const isUnder = (path: string, folder: string) => path.startsWith(`${folder}/`)

/** The rows in sight. Folders must come before their sub-folders, as the backend lists them. */
export function folderRows(folders: ScopeFolder[], unfolded: string[], exclude: string[]): FolderRow[] {
  const parents = new Set(folders.map(({ path }) => parentOf(path)))
  const showsChildren = new Set([''])
  const rows: FolderRow[] = []
  for (const folder of folders) {
    const { path } = folder
    if (!showsChildren.has(parentOf(path))) continue
    if (unfolded.includes(path)) showsChildren.add(path)
    const locked = exclude.some((leftOut) => isUnder(path, leftOut))
    const partly = exclude.some((leftOut) => isUnder(leftOut, path))
    const names = path.split('/')
    rows.push({
      ...folder,
      name: names.at(-1)!,
      depth: names.length - 1,
      hasChildren: parents.has(path),
      ticked: !locked && !exclude.includes(path) && (partly ? 'mixed' : true),
      locked,
    })
  }
  return rows
}

/** What one click unfolds: the folder, and on through lone sub-folders such as src/main/java. */
export function chainFrom(folders: ScopeFolder[], path: string): string[] {
  const [lone, another] = folders.filter((folder) => parentOf(folder.path) === path)
  return lone && !another ? [path, ...chainFrom(folders, lone.path)] : [path]
}

/** The left-out paths after a click on a row. A folder that is out, wholly or in part, comes back whole. */
export function afterTick(exclude: string[], row: Pick<FolderRow, 'path' | 'ticked'>): string[] {
  const others = exclude.filter((leftOut) => leftOut !== row.path && !isUnder(leftOut, row.path))
  return row.ticked === true ? [...others, row.path] : others
}

/** The fewest folders to leave out so that only the wanted ones stay, with the loose files above them. */
export function allBut(folders: ScopeFolder[], wanted: string[]): string[] {
  const leadsToWanted = (path: string) => path === '' || wanted.some((folder) => isUnder(folder, path))
  const isWanted = (path: string) => wanted.some((folder) => path === folder || isUnder(path, folder))
  return folders.map(({ path }) => path).filter((path) => leadsToWanted(parentOf(path)) && !leadsToWanted(path) && !isWanted(path))
}
