import { keepPreviousData, QueryClient, useQuery } from '@tanstack/react-query'
import { useEffect, useRef, useState } from 'react'
import { dismissFaultBefore, toastError, toastFault } from '../ui/toast'
import { cell } from './cell'
import { call, faultOf, type Operation, type Request, type Response } from './client'
import type { EngineTask, FaultError, StoreSettings } from './types.gen'
import { live } from './view'

// The resident is on this computer, so being offline is no reason to wait.
export const queries = new QueryClient({
  defaultOptions: {
    queries: { retry: false, gcTime: 0, networkMode: 'always', refetchOnWindowFocus: false, refetchOnReconnect: false },
  },
})

export type Reading<Data> = { data: Data | undefined; fault: FaultError | undefined; fetching: boolean; retry: () => void }

type ReadOptions = {
  enabled?: boolean
  /** Read again when this changes. */
  stamp?: unknown
  everySeconds?: number
  /** A costly read is not repeated after each action. */
  costly?: boolean
  /** Wait for other such reads, since a browser has only six connections. */
  inTurn?: boolean
}

let lastInLine: Promise<unknown> = Promise.resolve()

/** Asks for something that changes nothing. Leaving the screen cancels it. */
export function useRead<Name extends Operation>(
  name: Name,
  request: Request<Name>,
  options: ReadOptions = {},
): Reading<Response<Name>> {
  const query = useQuery({
    queryKey: [name, request, options.stamp],
    queryFn: ({ signal }) => {
      const ask = () => call(name, request, { signal })
      if (!options.inTurn) return ask()
      // A read takes its turn whether the one before it succeeded or not.
      const answer = lastInLine.then(ask, ask)
      lastInLine = answer
      return answer
    },
    enabled: options.enabled,
    refetchInterval: options.everySeconds && options.everySeconds * 1000,
    placeholderData: keepPreviousData,
    meta: { costly: options.costly },
  })
  return {
    data: query.data as Response<Name> | undefined,
    fault: query.error ? faultOf(query.error) : undefined,
    fetching: query.isFetching,
    retry: () => void query.refetch(),
  }
}

export type ActionState = {
  pending: boolean
  task: EngineTask | undefined
  fault: FaultError | undefined
  /** What could not be done, though the action as a whole succeeded. */
  problems: FaultError[]
  cancel: () => void
}

export type Action<Name extends Operation> = ActionState & {
  /** Resolves to undefined on failure, and never rejects. */
  run: (request: Request<Name>) => Promise<Response<Name> | undefined>
  result: Response<Name> | undefined
}

export const taskId = (name: Operation, subject: string) => `${name}:${encodeURIComponent(subject)}`

export function cancelTask(id: string) {
  call('task.cancel', { id }).catch(() => {}) // The shell already says when the resident is gone.
}

/** When the latest action that succeeded was begun. A failure from before that moment is no longer shown. */
const lastSuccess = cell(0)

/** A setting that was refused stays in its field, so its failure stays too, whatever else succeeds. */
const standsAlone = (name: Operation) => name === 'settings.change'

/** Sends a request that changes something. What is on show is then read again. */
async function send<Name extends Operation>(name: Name, request: Request<Name>, task?: string) {
  const begun = performance.now()
  try {
    const answer = await call(name, request, { task })
    dismissFaultBefore(begun)
    if (!standsAlone(name)) lastSuccess.set(Math.max(begun, lastSuccess.get()))
    return answer
  } finally {
    void queries.invalidateQueries({ predicate: (query) => !query.meta?.costly })
  }
}

/** Runs an operation for a button that has no room for a failure. That goes to a toast, and the answer is then undefined. */
export const perform = <Name extends Operation>(name: Name, request: Request<Name>, task?: string) =>
  send(name, request, task).catch(toastError)

/** Gives a function that tells whether the component is still on show. */
export function useStillShown() {
  const shown = useRef(false)
  useEffect(() => {
    shown.current = true
    return () => {
      shown.current = false
    }
  }, [])
  return () => shown.current
}

type Attempt<Answer> =
  | { stage: 'idle' | 'sent' }
  | { stage: 'done'; result: Answer }
  | { stage: 'failed'; fault: FaultError; at: number }

/** Runs an operation as a task. The task's id comes from its subject, so a reopened window finds it again. */
export function useAction<Name extends Operation>(name: Name, subject = ''): Action<Name> {
  const id = taskId(name, subject)
  const task = live.usePart((state) => state.view?.tasks?.find((running) => running.id === id))
  const unheard = live.usePart((state) => state.view?.failures?.find((failure) => failure.id === id)?.problem)
  const [attempt, setAttempt] = useState<Attempt<Response<Name>>>({ stage: 'idle' })
  const outdated = lastSuccess.usePart((success) => attempt.stage === 'failed' && !standsAlone(name) && success > attempt.at)
  const stillShown = useStillShown()

  const run = async (request: Request<Name>) => {
    setAttempt({ stage: 'sent' })
    try {
      const answer = await send(name, request, id)
      setAttempt({ stage: 'done', result: answer })
      return answer
    } catch (error) {
      const fault = faultOf(error)
      setAttempt({ stage: 'failed', fault, at: performance.now() })
      // The task goes on when its dialog or page is left, and its failure must still be told.
      if (!stillShown() && fault.code !== 'cancelled') toastFault(fault)
      return undefined
    }
  }

  const result = attempt.stage === 'done' ? attempt.result : undefined
  const own = attempt.stage === 'failed' && !outdated ? attempt.fault : undefined
  const fault = attempt.stage === 'idle' ? (unheard ?? undefined) : own
  // The snapshot lags a moment behind our own answer, so its task counts only before our first attempt.
  const pending = attempt.stage === 'sent' || (attempt.stage === 'idle' && task !== undefined)
  return { run, result, fault, problems: problemsIn(result), task, pending, cancel: () => cancelTask(id) }
}

/** What an answer says could not be done. */
export const problemsIn = (answer: unknown) => (answer as { problems?: FaultError[] | null } | null | undefined)?.problems ?? []

export type SettingsPatch = { [Group in keyof StoreSettings]?: Partial<StoreSettings[Group]> }

export function useChangeSettings(): ActionState & { run: (patch: SettingsPatch) => Promise<unknown> } {
  return useAction('settings.change', 'settings')
}
