import type { ReactNode } from 'react'
import type { AuthorCost } from '../api/types.gen'
import { shared } from '../i18n/backend'
import { duration, number, roughly } from '../i18n/format'
import { money } from '../spend/figures'
import { Facts } from '../ui/layout'
import { t } from './texts'

/** The price of a job. The preview and the confirmation both use this, so the same numbers read the same. */
export function CostFigures({ cost, also }: { cost: AuthorCost; also: [string, ReactNode] }) {
  return (
    <>
      <Facts
        look="figures"
        items={[
          [t('entries'), number(cost.entries)],
          [t('tokens'), `≈ ${roughly(cost.tokens)}`],
          [t('money'), cost.money && money(cost.money)],
          [t('time'), `≈ ${duration(cost.minutes * 60_000)}`],
          also,
        ]}
      />
      {cost.learned_from !== undefined && <p className="quiet small">{shared('spend.learned', { count: cost.learned_from })}</p>}
    </>
  )
}

/** How much of the work costs nothing, if any does. */
export function FreePart({ cost: { reused, entries, removed } }: { cost: AuthorCost }) {
  if (reused + removed === 0) return null
  return <p>{shared('job.plan.counts', { reused, entries, removed })}</p>
}
