import { Button, Link, ProgressBar } from '@fluentui/react-components'
import { useAction } from '../api/hooks'
import type { StoreRun } from '../api/types.gen'
import { useView, type Project } from '../api/view'
import { advice, say, shared } from '../i18n/backend'
import { dotted, moment, roughly } from '../i18n/format'
import { Obstacles } from '../job/Obstacles'
import { JobProgress } from '../job/Progress'
import { projectPage, useRoute } from '../shell/route'
import { AutoUpdateNote } from '../spend/AutoUpdate'
import { NextStep } from '../steps/NextStep'
import { Activity, Fault, Note } from '../ui/feedback'
import { More } from '../ui/layout'
import { coverageOf, editsOf, StateMedal, stateOf, summaryOf } from '../ui/state'
import { InGit } from './InGit'
import { t } from './texts'

/** The project's state with its next step, and whatever else stands in its way. */
export function Status({ project, runs }: { project: Project; runs: StoreRun[] }) {
  const { slug, job, problem, checked_at } = project
  const warnings = useView().warnings?.[slug]
  const onConnectionTab = useRoute().part === 'connection' // It says the same, with its remedy.
  const mend = useAction('result_size.mend', slug)
  const state = stateOf(project)
  const remarks = job
    ? [t('job.since', { time: moment(job.started_at) }), job.tokens > 0 && t('job.tokens', { tokens: roughly(job.tokens) })]
    : [checked_at && t('checked', { time: moment(checked_at) }), editsOf(project)]
  return (
    <>
      <section className="card stack status">
        <div className="row">
          <StateMedal state={state} />
          <div className="grow" aria-live="polite">
            <h2 className="large">{shared(`state.${state}`)}</h2>
            <p>
              {summaryOf(project)} {problem && !project.paused && advice(problem)}
            </p>
            <p className="quiet small">{dotted(remarks)}</p>
          </div>
          <NextStep project={project} appearance="primary" />
        </div>
        {job && <JobProgress job={job} />}
        {state === 'needs_index' && <ProgressBar aria-label={t('written')} thickness="large" value={coverageOf(project)} />}
        {problem?.detail && (
          <More title={t('aoci_said')}>
            <pre>{problem.detail}</pre>
          </More>
        )}
      </section>
      <LastJob project={project} runs={runs} />
      <AutoUpdateNote project={project} runs={runs} />
      {warnings?.connection && !onConnectionTab && (
        <Note
          tone="drift"
          actions={
            <Link inline href={`#${projectPage(slug, 'connection')}`}>
              {t('see_connection')}
            </Link>
          }
        >
          {say(warnings.connection.summary)}
        </Note>
      )}
      {warnings?.results_too_large && (
        <Note tone="drift" actions={<Button onClick={() => mend.run({ project: slug })}>{t('size.mend')}</Button>}>
          <p>{t('size.too_high')}</p>
          <p className="small">{t('size.shared')}</p>
        </Note>
      )}
      <Activity of={mend} />
      {Object.entries(project.database_problems ?? {}).map(([source, fault]) => (
        <Fault key={source} fault={fault} about={t('database', { source })} tone="drift" />
      ))}
      <InGit project={project} />
    </>
  )
}

/** How the last job failed, until another starts or the index has been up to date. */
function LastJob({ project, runs }: { project: Project; runs: StoreRun[] }) {
  const last = runs.findLast((run) => run.kind === 'job')
  if (!last || project.job || project.state === 'aligned') return null
  const since = runs.slice(runs.indexOf(last) + 1)
  if (since.some((run) => run.state === 'aligned')) return null
  if (last.refused) return <Obstacles key={last.id} slug={project.slug} obstacles={last.refused} explains={last.problem} />
  return <Fault fault={last.problem} about={t('job.last')} tone="drift" />
}
