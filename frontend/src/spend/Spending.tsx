import { Link } from '@fluentui/react-components'
import { useRead } from '../api/hooks'
import type { SpendMonth, SpendReadingCost, UsageWeek } from '../api/types.gen'
import { useView, type Project } from '../api/view'
import { day, number } from '../i18n/format'
import { locale } from '../i18n/translate'
import { Loaded } from '../ui/feedback'
import { moneyOf, priced } from './figures'
import { Tally } from './Tally'
import { t } from './texts'

// Without a time of day, a date would be read as one in UTC.
const localDate = (date: string) => new Date(`${date}T12:00`)
const monthName = (month: string) => localDate(`${month}-01`).toLocaleDateString(locale(), { year: 'numeric', month: 'long' })

/** A project's tab: what its index has cost, and what agents do with it. */
export function Spending({ project }: { project: Project }) {
  const stamp = [project.run_id, project.job?.run_id]
  const spending = useRead('spend.project', { project: project.slug }, { stamp, everySeconds: 15 })
  return (
    <Loaded reading={spending}>
      {({ months, weeks, reading }) => (
        <>
          <Months months={months ?? []} />
          <section className="card stack">
            <h2>{t('use')}</h2>
            <ReadingCost reading={reading} />
            {project.entry === 'direct' ? <p className="quiet">{t('use.direct')}</p> : <Weeks weeks={weeks ?? []} />}
          </section>
        </>
      )}
    </Loaded>
  )
}

function Months({ months }: { months: SpendMonth[] }) {
  const anyMoney = months.some((month) => month.money)
  const headings = [t('month'), t('jobs'), t('input'), t('cached'), t('output'), ...(anyMoney ? [t('cost')] : [])]
  const rows = months.map((month) => {
    const counts = [month.jobs, month.input, month.cached, month.output].map(number)
    return { key: month.month, name: monthName(month.month), cells: anyMoney ? [...counts, moneyOf(month) ?? '–'] : counts }
  })
  return (
    <section className="card stack">
      <h2>{t('spending')}</h2>
      {rows.length > 0 ? <Tally label={t('spending')} headings={headings} rows={rows} /> : <p>{t('no_jobs')}</p>}
      <p className="quiet small">
        {t('spending.text')}{' '}
        <Link inline href="#/settings">
          {t('to_prices')}
        </Link>
      </p>
    </section>
  )
}

function Weeks({ weeks }: { weeks: UsageWeek[] }) {
  const countsOf = (week: UsageWeek) => [week.overviews, week.searches, week.updates]
  const earliestUsed = weeks.findLastIndex((week) => countsOf(week).some(Boolean))
  if (earliestUsed < 0) return <p className="quiet">{t('use.none', { count: weeks.length })}</p>
  const rows = weeks.slice(0, earliestUsed + 1).map((week, back) => ({
    key: week.monday,
    name: back === 0 ? t('this_week') : t('week_of', { day: day(localDate(week.monday)) }),
    cells: countsOf(week).map(number),
  }))
  return (
    <>
      <Tally label={t('use')} headings={[t('week'), t('overviews'), t('searches'), t('updates')]} rows={rows} />
      <p className="quiet small">{t('use.text')}</p>
    </>
  )
}

export function ReadingCost({ reading }: { reading: SpendReadingCost }) {
  return <p>{t('reading', { cost: priced(reading.tokens, reading.money) })}</p>
}

/** The overview's total for all projects. It is not there in a month in which nothing was spent. */
export function ThisMonth() {
  const stamp = useView().projects?.map((project) => project.job?.run_id ?? project.state)
  const { data: total } = useRead('spend.this_month', {}, { stamp })
  if (!total || total.input + total.output === 0) return null
  const cost = priced(total.input + total.output, total.unpriced > 0 ? undefined : total.money)
  return <p className="quiet small">{t('this_month', { cost, count: total.written })}</p>
}
