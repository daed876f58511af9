import { locale } from './translate'

export const number = (value: number) => value.toLocaleString(locale())

export const roughly = (value: number) => value.toLocaleString(locale(), { notation: 'compact', maximumSignificantDigits: 2 })

export const percent = (share: number) => share.toLocaleString(locale(), { style: 'percent', roundingMode: 'floor' })

const inUnit = (value: number, unit: string, unitDisplay: 'short' | 'long' = 'short') =>
  value.toLocaleString(locale(), { style: 'unit', unit, unitDisplay, maximumFractionDigits: 1 })

export function bytes(size: number) {
  if (size < 1000) return `${size} B`
  return size < 1e6 ? inUnit(size / 1e3, 'kilobyte') : inUnit(size / 1e6, 'megabyte')
}

export function duration(milliseconds: number) {
  const seconds = milliseconds / 1000
  if (seconds < 60) return inUnit(Math.max(seconds, 0.1), 'second')
  return seconds < 5400 ? inUnit(Math.round(seconds / 60), 'minute') : inUnit(seconds / 3600, 'hour', 'long')
}

export const moment = (time: string) => new Date(time).toLocaleString(locale(), { dateStyle: 'medium', timeStyle: 'short' })

export const day = (date: Date) => date.toLocaleDateString(locale(), { month: 'short', day: 'numeric' })

/** The local date as the backend writes it, such as 2027-01-31. */
export const dateKey = (date: Date) =>
  [date.getFullYear(), date.getMonth() + 1, date.getDate()].map((part) => String(part).padStart(2, '0')).join('-')

/** The last days up to today, oldest first. */
export function lastDays(count: number) {
  const today = new Date()
  return Array.from(
    { length: count },
    (_, index) => new Date(today.getFullYear(), today.getMonth(), today.getDate() - count + 1 + index),
  )
}

export const list = (items: string[]) => new Intl.ListFormat(locale(), { style: 'narrow' }).format(items)

/** Joins the parts that are there, as in "3 files · 2 kB". */
export const dotted = (parts: Array<string | false | undefined>) => parts.filter(Boolean).join(' · ')

export const baseName = (path: string) => path.split(/[\\/]/).findLast(Boolean) ?? path
