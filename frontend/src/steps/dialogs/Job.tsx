import { Button } from '@fluentui/react-components'
import { CopyRegular } from '@fluentui/react-icons'
import { call } from '../../api/client'
import { taskId, useRead } from '../../api/hooks'
import type { JobPlan } from '../../api/types.gen'
import { say, shared } from '../../i18n/backend'
import { duration, number, roughly } from '../../i18n/format'
import { translator } from '../../i18n/translate'
import { Fault, Loaded, Note } from '../../ui/feedback'
import { FileList, filesOf } from '../../ui/FileList'
import { Facts, More } from '../../ui/layout'
import { Modal } from '../../ui/Modal'
import { copy, toast, toastError } from '../../ui/toast'
import { CopyAndOpen } from '../CopyAndOpen'
import type { StepProps } from '../opened'
import texts from '../texts.json'

const t = translator(texts)

/** The confirmation of a job. Nothing is spent until its main button is pressed. */
export function Job({ project, onClose }: StepProps) {
  const reading = useRead('job.plan', { project: project.slug }, { costly: true })
  const plan = reading.data?.status.state === 'aligned' ? undefined : reading.data
  const start = ({ consent }: JobPlan) => {
    // The answer may be hours away. Meanwhile the project shows the progress.
    call('job.run', { project: project.slug, consent }, { task: taskId('job.run', project.slug) }).then(
      (run) => toast(shared('job.done', { count: run.written ?? 0 })),
      toastError,
    )
    toast(t('job.started'))
    onClose()
  }
  const actions = plan && (
    <>
      {plan.problem && <CopyAndOpen prompt={plan.prompt} />}
      {plan.can_start && (
        <Button appearance={plan.problem ? undefined : 'primary'} onClick={() => start(plan)}>
          {t(plan.problem ? 'job.start_anyway' : 'job.start')}
        </Button>
      )}
      {!plan.problem && (
        <Button icon={<CopyRegular />} onClick={() => copy(plan.prompt)}>
          {t('copy')}
        </Button>
      )}
    </>
  )
  return (
    <Modal
      title={t(project.state === 'needs_index' ? 'job.build' : 'job.update', { name: project.name })}
      actions={actions}
      onClose={onClose}
    >
      <Loaded reading={reading} label={t('job.planning')}>
        {() => (plan ? <Plan plan={plan} /> : <Note tone="good">{shared('job.nothing_to_do')}</Note>)}
      </Loaded>
    </Modal>
  )
}

function Plan({ plan: { status, cost, account, problem, prompt } }: { plan: JobPlan }) {
  const files = filesOf(status.drift)
  const unlisted = status.drift.added_total + status.drift.changed_total + status.drift.removed_total - files.length
  return (
    <>
      <p>{say(status.summary)}</p>
      <FileList label={t('files')} files={files} rows={4} />
      {unlisted > 0 && <p className="quiet small">{t('job.more', { count: unlisted })}</p>}
      {cost.entries > 0 && (
        <Facts
          look="figures"
          items={[
            [t('job.entries'), number(cost.entries)],
            [t('job.rounds'), `≈ ${number(cost.requests)}`],
            [t('job.tokens'), `≈ ${roughly(cost.tokens)}`],
            [t('job.time'), `≈ ${duration(cost.minutes * 60_000)}`],
          ]}
        />
      )}
      <Fault fault={problem} tone="drift" />
      <Note>
        {account && <p>{shared('job.plan.account', { model: account.choice.model, account: say(account.name) })}</p>}
        <p>{shared('job.plan.privacy')}</p>
      </Note>
      <More title={t('job.prompt')}>
        <pre>{prompt}</pre>
      </More>
    </>
  )
}
