import { cell } from '../api/cell'
import type { AttachRequest } from '../api/types.gen'

export type Choice = AttachRequest & {
  /** Replace the hand-written DSH row that it was found in. */
  adopt?: boolean
}

/** The folders that wait to be added. A folder can be dropped on any screen, so the list lives outside them. */
export const chosen = cell<Choice[]>([])

export const isChosen = (path: string) => chosen.get().some((choice) => choice.path === path)

export function choose(paths: string[], options: Omit<Choice, 'path'> = {}) {
  const fresh = [...new Set(paths)].filter((path) => !isChosen(path))
  chosen.set([...chosen.get(), ...fresh.map((path) => ({ ...options, path }))])
}

export const unchoose = (path: string) => chosen.set(chosen.get().filter((choice) => choice.path !== path))

export const amend = (path: string, change: Partial<Choice>) =>
  chosen.set(chosen.get().map((choice) => (choice.path === path ? { ...choice, ...change } : choice)))
