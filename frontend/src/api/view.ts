import { replaceEqualDeep } from '@tanstack/react-query'
import { setLanguage } from '../i18n/translate'
import { cell } from './cell'
import { call, faultOf } from './client'
import type { EngineProjectStatus, FaultError, View } from './types.gen'

export type Project = EngineProjectStatus

const retryMilliseconds = 1500

export const live = cell<{ view?: View; fault?: FaultError }>({})

/** Follows the resident's snapshot for as long as the page lives. */
export async function follow() {
  for (let seen = 0; ;) {
    try {
      // Unchanged parts keep their identity, so that only the rows that changed are drawn again.
      const view = replaceEqualDeep(live.get().view, await call('app.poll', { seen }))
      seen = view.revision
      setLanguage(view.lang)
      live.set({ view })
    } catch (error) {
      seen = 0
      live.set({ ...live.get(), fault: faultOf(error) })
      await new Promise((resume) => setTimeout(resume, retryMilliseconds))
    }
  }
}

/** Screens are shown only once a snapshot has come. */
export const useView = () => live.usePart((state) => state.view!)

export const useProject = (slug: string) =>
  live.usePart((state) => state.view?.projects?.find((project) => project.slug === slug))
