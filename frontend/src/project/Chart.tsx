import { useState } from 'react'
import type { StoreRun } from '../api/types.gen'
import { dateKey, day, lastDays, number } from '../i18n/format'
import { DropDown, labelled } from '../ui/controls'
import { t } from './texts'

export const driftOf = ({ added = 0, changed = 0, removed = 0 }: StoreRun) => added + changed + removed

/** For each day, the most drift that a check saw, and the entries at its last check. */
function daily(runs: StoreRun[], span: number) {
  const byDay = new Map<string, { drift: number; entries: number }>()
  for (const run of runs) {
    if (run.kind !== 'check' || run.problem || run.state === 'busy') continue
    const key = dateKey(new Date(run.started_at))
    byDay.set(key, { drift: Math.max(driftOf(run), byDay.get(key)?.drift ?? 0), entries: run.entries ?? 0 })
  }
  return lastDays(span).flatMap((date, x) => {
    const values = byDay.get(dateKey(date))
    return values ? [{ x, date, ...values }] : []
  })
}

export function Chart({ runs }: { runs: StoreRun[] }) {
  const periods = labelled(['30', '90', '365'], (count) => t('chart.days', { count }))
  const [period, setPeriod] = useState<keyof typeof periods>('30')
  const span = Number(period)
  const days = daily(runs, span)
  const mostDrift = Math.max(1, ...days.map(({ drift }) => drift))
  const mostEntries = Math.max(1, ...days.map(({ entries }) => entries))
  const line = days.map(({ x, entries }) => `${x + 0.5} ${100 - (100 * entries) / mostEntries}`).join('L')
  return (
    <figure className="card stack">
      <figcaption className="row">
        <h2 className="grow">{t('chart')}</h2>
        <span className="key small drift">{t('chart.drift')}</span>
        <span className="key small accent">{t('chart.entries')}</span>
        <DropDown size="small" aria-label={t('chart.span')} options={periods} value={period} onChange={setPeriod} />
      </figcaption>
      <div className="chart small">
        <div className="axis toned drift">
          <span>{number(mostDrift)}</span>
          <span>0</span>
        </div>
        <svg viewBox={`0 0 ${span} 100`} preserveAspectRatio="none">
          <title>{t('chart')}</title>
          <path className="grid" d={`M0 0H${span}M0 50H${span}M0 100H${span}`} />
          {days.map(({ x, date, drift, entries }) => (
            <g key={x}>
              <title>{t('chart.day', { day: day(date), drift, entries })}</title>
              <rect className="column" x={x} width={1} height={100} />
              <rect
                className="bar"
                x={x + 0.2}
                width={0.6}
                y={100 - (100 * drift) / mostDrift}
                height={(100 * drift) / mostDrift}
              />
            </g>
          ))}
          {line && <path className="line" d={`M${line}h0`} />}
        </svg>
        <div className="axis toned accent">
          <span>{number(mostEntries)}</span>
          <span>0</span>
        </div>
        <div className="dates quiet">
          <span>{day(lastDays(span)[0]!)}</span>
          <span>{t('chart.today')}</span>
        </div>
      </div>
    </figure>
  )
}
