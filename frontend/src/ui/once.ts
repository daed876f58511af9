import { createContext, use, useId, useLayoutEffect } from 'react'
import { cell } from '../api/cell'
import type { FaultError } from '../api/types.gen'

/** A dialog covers the page, so it is a layer of its own, and may repeat what the page says. */
export const FaultLayer = createContext('page')

/** Where a fault is shown, from the least useful place to the most. */
const places = ['toast', 'note', 'note with buttons'] as const
type Place = (typeof places)[number]

type Claim = { id: string; subject: string; place: Place }

const claims = cell<Claim[]>([])

/** The claim that shows a subject: the one in the most useful place, and among equals the first. */
export function winner(all: Claim[], subject: string) {
  const rivals = all.filter((claim) => claim.subject === subject)
  return rivals.toSorted((a, b) => places.indexOf(b.place) - places.indexOf(a.place))[0]?.id
}

/** One failure often reaches several parts of a screen. This is true for the one part that shows it. */
export function useShownHere(fault: FaultError | null | undefined, place: Place) {
  const id = useId()
  const layer = use(FaultLayer)
  const subject = fault ? JSON.stringify([layer, fault.code, fault.args]) : ''
  useLayoutEffect(() => {
    if (!subject) return
    claims.set([...claims.get(), { id, subject, place }])
    return () => claims.set(claims.get().filter((claim) => claim.id !== id))
  }, [id, subject, place])
  return claims.usePart((all) => winner(all, subject) === id)
}
