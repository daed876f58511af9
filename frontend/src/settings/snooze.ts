import type { StoreMonitorSettings } from '../api/types.gen'

export const isSnoozed = ({ snoozed_until }: StoreMonitorSettings) =>
  snoozed_until !== undefined && Date.parse(snoozed_until) > Date.now()

export const snoozeFor = (hours: number) => ({ snoozed_until: new Date(Date.now() + hours * 3_600_000).toISOString() })

/** Go's zero time, which the backend reads as "not snoozed". */
export const endSnooze = { snoozed_until: '0001-01-01T00:00:00Z' }
