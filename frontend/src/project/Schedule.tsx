import { ToggleButton } from '@fluentui/react-components'
import { CalendarRegular, ClockRegular, WeatherMoonRegular } from '@fluentui/react-icons'
import { useRef, useState } from 'react'
import { useAction } from '../api/hooks'
import type { StoreSchedule } from '../api/types.gen'
import { locale } from '../i18n/translate'
import { DropDown, SwitchLine, toggled } from '../ui/controls'
import { LineOutcome } from '../ui/feedback'
import { Line, Section } from '../ui/layout'
import { t } from './texts'

const week = [1, 2, 3, 4, 5, 6, 0]

// 1 January 2023 was a Sunday.
const weekday = (day: number) => new Date(2023, 0, 1 + day).toLocaleDateString(locale(), { weekday: 'short' })

const numbersBelow = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, value) => [value, String(value).padStart(2, '0')]))

/** When a project is checked in full. */
export function Schedule({ slug, saved }: { slug: string; saved: StoreSchedule }) {
  const configure = useAction('project.configure', slug)
  // Quick clicks build on each other, and not on a snapshot that lags behind. They are saved in their order.
  const [schedule, setSchedule] = useState(saved)
  const lastSave = useRef(Promise.resolve())
  const change = (part: Partial<StoreSchedule>) => {
    const next = { ...schedule, ...part }
    setSchedule(next)
    lastSave.current = lastSave.current.then(async () => {
      const accepted = await configure.run({ project: slug, schedule: next })
      if (!accepted) setSchedule(saved)
    })
  }
  const days = schedule.days?.length ? schedule.days : week
  const toggle = (day: number) => {
    const chosenDays = toggled(days, day)
    // An empty list would mean every day, so the last day cannot be switched off.
    if (chosenDays.length > 0) change({ days: chosenDays })
  }
  const clock = (part: 'hour' | 'minute', count: number) => (
    <DropDown
      aria-label={t(`schedule.${part}`)}
      options={numbersBelow(count)}
      value={String(schedule[part])}
      onChange={(value) => change({ [part]: Number(value) })}
    />
  )
  return (
    <Section title={t('schedule')}>
      <SwitchLine
        icon={<WeatherMoonRegular />}
        title={t('schedule.on')}
        text={t('schedule.text')}
        value={!schedule.off}
        onChange={(on) => change({ off: !on })}
      />
      {!schedule.off && (
        <>
          <Line icon={<ClockRegular />} title={t('schedule.time')}>
            <span className="row">
              {clock('hour', 24)}:{clock('minute', 60)}
            </span>
          </Line>
          <Line icon={<CalendarRegular />} title={t('schedule.days')}>
            <span className="row days">
              {week.map((day) => (
                <ToggleButton
                  key={day}
                  size="small"
                  shape="circular"
                  appearance={days.includes(day) ? 'primary' : undefined}
                  checked={days.includes(day)}
                  onClick={() => toggle(day)}
                >
                  {weekday(day)}
                </ToggleButton>
              ))}
            </span>
          </Line>
        </>
      )}
      <LineOutcome of={configure} />
    </Section>
  )
}
