import { type State, stateLooks } from '../api/types.gen'
import { shared } from '../i18n/backend'
import { dateKey, lastDays } from '../i18n/format'
import type { Look } from '../ui/state'
import { t } from './texts'

const count = 30
const pitch = 5
const height = 22

// Worse nights stand taller, so that the strip reads without colour too.
const heights: Record<Look, number> = { idle: 3, accent: 6, good: 10, drift: 16, review: 16, bad: 21 }

/** The verdicts of the last nights, with one path for each state so that hundreds of strips stay light. */
export function Nights({ nights }: { nights: Record<string, State> | undefined }) {
  const bars = new Map<State, string[]>()
  lastDays(count).forEach((date, index) => {
    const state = nights?.[dateKey(date)] ?? 'unchecked'
    const stroke = `M${index * pitch + 2} ${height - 2}v${3 - heights[stateLooks[state]]}`
    const earlier = bars.get(state) ?? []
    bars.set(state, [...earlier, stroke])
  })
  const tally = [...bars].map(([state, days]) => `${shared(`state.${state}`)} × ${days.length}`).join(', ')
  return (
    <svg className="nights" width={count * pitch} height={height}>
      <title>{t('nights', { count, tally })}</title>
      {[...bars].map(([state, days]) => (
        <path key={state} className={stateLooks[state]} d={days.join('')} />
      ))}
    </svg>
  )
}
