import { Button, Select, ToggleButton } from '@fluentui/react-components'
import {
  AlertOffRegular,
  ArrowUndoRegular,
  CalendarRegular,
  ClockRegular,
  CopyRegular,
  DeleteRegular,
  FolderArrowRightRegular,
  FolderListRegular,
  PauseRegular,
  WeatherMoonRegular,
} from '@fluentui/react-icons'
import { useRef, useState } from 'react'
import { useAction } from '../api/hooks'
import type { StoreSchedule } from '../api/types.gen'
import type { Project } from '../api/view'
import { shared } from '../i18n/backend'
import { locale } from '../i18n/translate'
import { ReadingOptions } from '../reading/Reading'
import { AutoUpdateOptions } from '../spend/AutoUpdate'
import { openedStep, type Step } from '../steps/opened'
import { SwitchLine, toggled } from '../ui/controls'
import { LineOutcome } from '../ui/feedback'
import { Line, Section } from '../ui/layout'
import { t } from './texts'

const week = [1, 2, 3, 4, 5, 6, 0]

// 1 January 2023 was a Sunday.
const weekday = (day: number) => new Date(2023, 0, 1 + day).toLocaleDateString(locale(), { weekday: 'short' })

export function Options({ project }: { project: Project }) {
  const { slug } = project
  const configure = useAction('project.configure', slug)
  const undoLocate = useAction('project.undo_locate', slug)
  const opens = (step: Step, label: string) => <Button onClick={() => openedStep.set({ slug, step })}>{label}</Button>
  return (
    <>
      <Schedule slug={slug} saved={project.schedule} />
      <AutoUpdateOptions project={project} />
      <ReadingOptions project={project} />
      <Section title={t('options')}>
        <SwitchLine
          icon={<AlertOffRegular />}
          title={t('mute')}
          text={t('mute.text')}
          value={project.muted}
          onChange={(muted) => configure.run({ project: slug, muted })}
        />
        <SwitchLine
          icon={<PauseRegular />}
          title={t('pause')}
          text={t('pause.text')}
          value={project.paused}
          onChange={(paused) => configure.run({ project: slug, paused })}
        />
        <LineOutcome of={configure} />
        <Line icon={<CopyRegular />} title={t('prompt')}>
          {opens('copy_prompt', shared('action.copy_prompt'))}
        </Line>
        <Line icon={<FolderListRegular />} title={t('scope')} text={t('scope.text')}>
          {opens('change_scope', shared('action.change_scope'))}
        </Line>
        <Line icon={<ArrowUndoRegular />} title={t('restore')} text={t('restore.text')}>
          {opens('restore_index', shared('action.restore_index'))}
        </Line>
        <Line
          icon={<FolderArrowRightRegular />}
          title={t('folder.moved')}
          text={project.moved_from ? t('folder.was', { path: project.moved_from.root }) : t('folder.moved.text')}
        >
          <span className="row">
            {project.moved_from && (
              <Button disabledFocusable={undoLocate.pending} onClick={() => undoLocate.run({ project: slug })}>
                {t('folder.undo')}
              </Button>
            )}
            {opens('locate_folder', shared('action.locate_folder'))}
          </span>
        </Line>
        <LineOutcome of={undoLocate} />
        <Line icon={<DeleteRegular />} title={t('detach')} text={t('detach.text')}>
          {opens('detach', t('detach.button'))}
        </Line>
      </Section>
    </>
  )
}

function Schedule({ slug, saved }: { slug: string; saved: StoreSchedule }) {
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
    <Select
      aria-label={t(`schedule.${part}`)}
      value={schedule[part]}
      onChange={(_, data) => change({ [part]: Number(data.value) })}
    >
      {Array.from({ length: count }, (_, value) => (
        <option key={value} value={value}>
          {String(value).padStart(2, '0')}
        </option>
      ))}
    </Select>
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
