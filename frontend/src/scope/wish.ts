import { isUnder } from '../add/folderTree'

/** A scope as the dialog's ticks show it. */
export type Wish = { folders: string[]; files: string[]; private: string[]; testsNeedNoReview: boolean }

const without = (paths: string[], others: string[]) => paths.filter((path) => !others.includes(path))

/** The request that turns the saved scope into the wished one. */
export function changeBetween(saved: Wish, wish: Wish) {
  const wasOut = [...saved.folders, ...saved.files]
  const out = [...wish.folders, ...wish.files]
  const underLeftOut = (path: string) => wish.folders.some((folder) => isUnder(path, folder))
  return {
    leave_out: without(out, wasOut),
    take_in: without(wasOut, [...out, ...saved.private]).filter((path) => !underLeftOut(path)),
    private: without(wish.private, saved.private),
    searchable: without(saved.private, wish.private),
    tests_need_no_review: wish.testsNeedNoReview && !saved.testsNeedNoReview,
  }
}

export type Change = ReturnType<typeof changeBetween>

export const isEmpty = (change: Change) => Object.values(change).every((part) => (Array.isArray(part) ? part.length === 0 : !part))

/** The wish after a tick. A folder that is private stays out, and one that was about to be is so no longer. */
export function withLeftOut(saved: Wish, wish: Wish, folders: string[]): Wish {
  const staysOut = (path: string) => folders.some((folder) => path === folder || isUnder(path, folder))
  const keptOut = saved.private.filter((path) => wish.folders.includes(path) && !staysOut(path))
  return {
    ...wish,
    folders: [...folders, ...keptOut],
    private: wish.private.filter((path) => saved.private.includes(path) || staysOut(path)),
  }
}
