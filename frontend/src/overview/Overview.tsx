import { Button } from '@fluentui/react-components'
import { AddRegular, ArrowSyncRegular, FolderAddRegular, SearchRegular } from '@fluentui/react-icons'
import { useState } from 'react'
import { useAction, useChangeSettings } from '../api/hooks'
import { native } from '../api/native'
import { useView } from '../api/view'
import { shared } from '../i18n/backend'
import { moment } from '../i18n/format'
import { endSnooze, isSnoozed } from '../settings/snooze'
import { go } from '../shell/route'
import { ThisMonth } from '../spend/Spending'
import { openedStep } from '../steps/opened'
import { FilterBox, matches } from '../ui/controls'
import { Activity, Empty, Fault, Note, Outcome } from '../ui/feedback'
import { Title } from '../ui/layout'
import { isCurrent } from '../ui/state'
import './overview.css'
import { ProjectRow } from './ProjectRow'
import { t } from './texts'

const fewProjects = 7

export function Overview() {
  const view = useView()
  const projects = view.projects ?? []
  const canDrop = native.useValue()
  const [filter, setFilter] = useState('')
  const check = useAction('project.check')
  const add = (
    <Button appearance="primary" icon={<AddRegular />} onClick={() => go('/add')}>
      {t('add')}
    </Button>
  )
  if (projects.length === 0) {
    return (
      <>
        <Title title={t('title')} />
        <Empty icon={<FolderAddRegular />} title={t('empty')} text={t(canDrop ? 'empty.drop' : 'empty.text')}>
          {add}
        </Empty>
      </>
    )
  }
  const waiting = projects.filter((project) => project.needs_attention).length
  const calm = t(projects.every(isCurrent) ? 'aligned' : 'calm')
  const shown = projects.filter((project) => matches(`${project.name} ${project.root}`, filter))
  return (
    <>
      <Title title={t('title')} text={waiting > 0 ? t('waiting', { count: waiting }) : calm}>
        {(projects.length > fewProjects || filter) && <FilterBox label={t('filter')} value={filter} onChange={setFilter} />}
        <Button icon={<ArrowSyncRegular />} disabledFocusable={check.pending} onClick={() => check.run({ project: '' })}>
          {t('check_all')}
        </Button>
        {add}
      </Title>
      <Fault fault={view.release.problem}>
        <Button onClick={() => openedStep.set({ slug: '', step: 'repair_aoci' })}>{shared('action.repair_aoci')}</Button>
      </Fault>
      <Quiet />
      <Activity of={check} />
      {shown.length === 0 && <Empty icon={<SearchRegular />} title={t('no_match')} />}
      <ul className="projects">
        {shown.map((project) => (
          <ProjectRow key={project.slug} project={project} warnings={view.warnings?.[project.slug]} />
        ))}
      </ul>
      <ThisMonth />
    </>
  )
}

/** Says so while checks or notifications are held back, since silence would look like health. */
function Quiet() {
  const { monitor } = useView().settings
  const change = useChangeSettings()
  if (!monitor.paused && !isSnoozed(monitor)) return null
  return (
    <>
      <Note actions={<Button onClick={() => change.run({ monitor: { paused: false, ...endSnooze } })}>{t('resume')}</Button>}>
        {monitor.paused ? t('paused') : t('snoozed', { time: moment(monitor.snoozed_until!) })}
      </Note>
      <Outcome of={change} />
    </>
  )
}
