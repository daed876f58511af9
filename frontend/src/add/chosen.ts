import { cell } from '../api/cell'
import type { EngineChosenFolder } from '../api/types.gen'
import { go } from '../shell/route'

export type Choice = EngineChosenFolder & {
  /** The repository's top folder, once the preview has found it. */
  root?: string
  /** Each path that led to this repository, with the folder inside it that the path names. The top is "". */
  picked?: Record<string, string>
}

/** The folders that wait to be added. A folder can be dropped on any screen, so the list lives outside them. */
export const chosen = cell<Choice[]>([])

export const standsFor = (choice: Choice, path: string) => choice.path === path || choice.picked?.[path] !== undefined

export function choose(paths: string[], options: Omit<Choice, 'path'> = {}) {
  const fresh = [...new Set(paths)].filter((path) => !chosen.get().some((choice) => standsFor(choice, path)))
  chosen.set([...chosen.get(), ...fresh.map((path) => ({ ...options, path }))])
}

/** Leads to the page for adding projects, with this folder chosen. */
export function proposeAdding(path: string) {
  choose([path])
  go('/add')
}

export const unchoose = (path: string) => chosen.set(chosen.get().filter((choice) => !standsFor(choice, path)))

export const amend = (path: string, change: Partial<Choice>) =>
  chosen.set(chosen.get().map((choice) => (choice.path === path ? { ...choice, ...change } : choice)))

/** Notes which repository a choice lies in. Two choices in one repository become one, since they are one project. */
export function noteRepository(path: string, root: string, subfolder: string) {
  const mine = chosen.get().find((choice) => choice.path === path)
  if (!mine || mine.root) return
  const first = chosen.get().find((choice) => choice.root === root) ?? mine
  if (first !== mine) unchoose(path)
  amend(first.path, { root, picked: { ...first.picked, [path]: subfolder }, adopt: first.adopt ?? mine.adopt })
}

/** The folders that were chosen inside the repository. There are none if its top was chosen too. */
export function subfoldersOf({ picked = {} }: Choice) {
  const folders = [...new Set(Object.values(picked))]
  return folders.includes('') ? [] : folders
}

export const requestOf = ({ path, locale, exclude, include }: Choice) => ({ path, locale, exclude, include })
