import { Button } from '@fluentui/react-components'
import { CopyRegular } from '@fluentui/react-icons'
import { useState, type ReactNode } from 'react'
import { perform, taskId, useAction, useRead } from '../../api/hooks'
import type { AuthorConsent, AuthorPlan } from '../../api/types.gen'
import type { Project } from '../../api/view'
import { isTable } from '../../atlas/tree'
import { shared } from '../../i18n/backend'
import { onlyObstaclesLeft, Plan } from '../../job/Plan'
import { JobProgress } from '../../job/Progress'
import { Fault, Loading, Note } from '../../ui/feedback'
import { Modal } from '../../ui/Modal'
import { summaryOf } from '../../ui/state'
import { copy, toast } from '../../ui/toast'
import { CopyAndOpen } from '../CopyAndOpen'
import { NextStep } from '../NextStep'
import type { StepProps } from '../opened'
import { t } from '../texts'

const trialFiles = 20

/** Makes the job a rewrite of these files' entries. */
type Rewrite = { title: string; paths: string[]; hint: string }

/** The confirmation of a job, or of a trial before it. Nothing is spent until a main button is pressed. */
export function Job({ project, rewrite, onClose }: StepProps & { rewrite?: Rewrite }) {
  const { slug } = project
  const [limit, setLimit] = useState(0)
  const trial = useAction('job.run', slug)
  const running = trial.pending || project.job !== undefined
  const request = { project: slug, limit, rewrite: rewrite?.paths, hint: rewrite?.hint }
  // The stamp has the job planned again after a trial, now with the entries that the trial wrote.
  const reading = useRead('job.plan', request, { costly: true, enabled: !running, stamp: running })
  // An earlier plan must not stay on show while the next is made: its consent could be clicked.
  const plan = running || reading.fetching || reading.fault ? undefined : reading.data

  const startTrial = async (consent: AuthorConsent) => {
    await trial.run({ project: slug, consent })
    setLimit(0)
  }
  const start = async (consent: AuthorConsent) => {
    if (consent.cost.entries > 0) toast(t('job.started'))
    onClose()
    // The answer may be a long way off. Meanwhile the project shows the progress.
    const run = await perform('job.run', { project: slug, consent }, taskId('job.run', slug))
    if (run) toast(shared(rewrite ? 'rewrite.done' : 'job.done', { count: run.written ?? 0 }))
  }

  let actions: ReactNode
  if (running) actions = <NextStep project={project} />
  else if (plan) actions = <Choices plan={plan} start={limit > 0 ? startTrial : start} setLimit={setLimit} />
  const title = rewrite?.title ?? t(project.state === 'needs_index' ? 'job.build' : 'job.update', { name: project.name })
  return (
    <Modal title={title} actions={actions} onClose={onClose}>
      {running ? (
        <Running project={project} />
      ) : (
        <>
          <Fault fault={trial.fault} tone="drift" />
          <Fault fault={reading.fault} retry={reading.retry} />
          {!reading.fault && !plan && <Loading label={t('job.planning')} />}
        </>
      )}
      {plan?.done && <Note tone="good">{shared('job.nothing_to_do')}</Note>}
      {plan && !plan.done && <Plan project={project} plan={plan} replan={reading.retry} />}
    </Modal>
  )
}

function Running({ project }: { project: Project }) {
  return (
    <>
      <output>{project.job ? summaryOf(project) : t('job.started')}</output>
      <JobProgress job={project.job} />
    </>
  )
}

type ChoicesProps = { plan: AuthorPlan; start: (consent: AuthorConsent) => void; setLimit: (limit: number) => void }

function Choices({ plan, start, setLimit }: ChoicesProps) {
  if (plan.done || onlyObstaclesLeft(plan)) return null
  if (!plan.can_start) return <CopyAndOpen prompt={plan.prompt} />
  if (plan.cost.entries === 0) {
    return (
      <Button appearance="primary" onClick={() => start(plan.consent)}>
        {shared('job.start_free')}
      </Button>
    )
  }
  if (plan.consent.limit) {
    return (
      <>
        <Button appearance="primary" onClick={() => start(plan.consent)}>
          {t('job.start_trial')}
        </Button>
        <Button onClick={() => setLimit(0)}>{t('job.back')}</Button>
      </>
    )
  }
  const files = (plan.files ?? []).filter((path) => !isTable(path))
  const worthATrial = !plan.consent.rewrite && files.length > trialFiles && !plan.drafts?.length
  return (
    <>
      <Button appearance={plan.over_budget ? undefined : 'primary'} onClick={() => start(plan.consent)}>
        {t(plan.over_budget ? 'job.start_anyway' : 'job.start')}
      </Button>
      {worthATrial && <Button onClick={() => setLimit(trialFiles)}>{t('job.try', { count: trialFiles })}</Button>}
      <Button icon={<CopyRegular />} onClick={() => copy(plan.prompt)}>
        {t('copy')}
      </Button>
    </>
  )
}
