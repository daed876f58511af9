import { replaceEqualDeep } from '@tanstack/react-query'
import { setLanguage } from '../i18n/translate'
import { cell } from './cell'
import { call, faultOf } from './client'
import type { EngineProjectStatus, FaultError, View } from './types.gen'

export type Project = EngineProjectStatus

const retryMilliseconds = 1500

/** The last snapshot. `ended` is set while the resident gives no answer at all, and `fault` when it answers with one. */
export const live = cell<{ view?: View; fault?: FaultError; ended?: boolean }>({})

/** Follows the resident's snapshot for as long as the page lives. */
export async function follow() {
  let seen = 0
  for (;;) {
    try {
      // Unchanged parts keep their identity, so that only the rows that changed are drawn again.
      const view = replaceEqualDeep(live.get().view, await call('app.poll', { seen }))
      seen = view.revision
      setLanguage(view.lang)
      live.set({ view })
    } catch (error) {
      const fault = faultOf(error)
      // One lost poll may be the computer going to sleep, so it is tried again before anything is said.
      const worthSaying = seen === 0
      seen = 0
      if (!worthSaying) continue
      live.set({ view: live.get().view, fault, ended: fault.code === 'resident_silent' })
      await new Promise((resume) => setTimeout(resume, retryMilliseconds))
    }
  }
}

/** Screens are shown only once a snapshot has come. */
export const useView = () => live.usePart((state) => state.view!)

export const useProject = (slug: string) =>
  live.usePart((state) => state.view?.projects?.find((project) => project.slug === slug))
