import { cell } from '../api/cell'
import { go, projectPage } from '../shell/route'
import type { Colouring } from './colours'
import { noFilter, type Filter } from './filter'

/** Where a person is in one project's index: the chosen place, and the folder that fills the map. Both are paths. */
export type IndexView = { chosen: string; zoom: string; filter: Filter; colouring?: Colouring }

const atTheTop: IndexView = { chosen: '', zoom: '', filter: noFilter }

/** Each project's view, kept while the person looks at other pages. */
const views = cell(new Map<string, IndexView>())

export const useIndexView = (slug: string) => views.usePart((all) => all.get(slug) ?? atTheTop)

export function changeView(slug: string, change: Partial<IndexView>) {
  const before = views.get().get(slug) ?? atTheTop
  views.set(new Map(views.get()).set(slug, { ...before, ...change }))
}

/** Opens the Index tab on a file or a table. */
export function showInIndex(slug: string, path: string) {
  changeView(slug, { ...atTheTop, chosen: path })
  go(projectPage(slug, 'index'))
}
