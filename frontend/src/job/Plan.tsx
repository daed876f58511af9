import { Button } from '@fluentui/react-components'
import type { AuthorWaitingEntry, AuthorPlan } from '../api/types.gen'
import type { Project } from '../api/view'
import { plainFields } from '../atlas/words'
import { say, shared } from '../i18n/backend'
import { dotted, number } from '../i18n/format'
import { openedStep } from '../steps/opened'
import { Fault, Note } from '../ui/feedback'
import { PathList } from '../ui/FileList'
import { More } from '../ui/layout'
import { LongList } from '../ui/LongList'
import { CostFigures, FreePart } from './CostFigures'
import { Obstacles } from './Obstacles'
import { t } from './texts'

// A longer list of files starts folded, so that the price stays in sight.
const fewFiles = 10

/** Whether all that is left to do is what no job can do. */
export const onlyObstaclesLeft = (plan: AuthorPlan) => plan.problem?.code === 'job_left_over'

/** All that a person agrees to by starting a job. */
export function Plan({ project, plan, replan }: { project: Project; plan: AuthorPlan; replan: () => void }) {
  const { status, cost, account, consent } = plan
  const files = plan.files ?? []
  return (
    <>
      {!consent.rewrite && <p>{consent.limit ? t('trial.text', { count: cost.entries }) : say(status.summary)}</p>}
      <FreePart cost={cost} />
      {!consent.limit && <Drafts drafts={plan.drafts ?? []} />}
      {cost.entries > 0 && <CostFigures cost={cost} also={[t('requests'), number(cost.requests)]} />}
      {cost.entries === 0 && plan.can_start && <Note tone="good">{shared('job.plan.free')}</Note>}
      {plan.over_budget && <OverBudget project={project} />}
      {!onlyObstaclesLeft(plan) && <Fault fault={plan.problem} tone="drift" />}
      <Obstacles slug={project.slug} obstacles={plan.skipped ?? []} explains={obstaclesFault(plan)} onLeftOut={replan} />
      {account && cost.entries > 0 && (
        <Note>
          <p>{shared('job.plan.account', { model: account.choice.model, account: say(account.name) })}</p>
          <p>{t('privacy')}</p>
        </Note>
      )}
      {files.length > 0 && (
        <More title={t('sent', { count: files.length })} open={files.length <= fewFiles}>
          <PathList label={t('sent', { count: files.length })} paths={files} rows={6} />
        </More>
      )}
    </>
  )
}

const obstaclesFault = (plan: AuthorPlan) => (onlyObstaclesLeft(plan) ? plan.problem : undefined)

function OverBudget({ project: { slug } }: { project: Project }) {
  const choose = <Button onClick={() => openedStep.set({ slug, step: 'change_scope' })}>{shared('action.change_scope')}</Button>
  return (
    <Note tone="drift" actions={choose}>
      {shared('job.plan.over_budget')}
    </Note>
  )
}

/** Entries that were paid for and are not in the index yet, as a trial leaves them. */
function Drafts({ drafts }: { drafts: AuthorWaitingEntry[] }) {
  if (drafts.length === 0) return null
  return (
    <More title={t('drafts')} open>
      <LongList label={t('drafts')} items={drafts} rows={6}>
        {(draft) => <Draft {...draft} />}
      </LongList>
    </More>
  )
}

function Draft({ path, entry }: AuthorWaitingEntry) {
  const { purpose, offers, watch } = plainFields(entry)
  return (
    <div className="grow two-lines">
      <p>
        <strong>{path}</strong> {purpose}
      </p>
      <p className="quiet small">{dotted([offers && t('draft.offers', { offers }), watch && t('draft.watch', { watch })])}</p>
    </div>
  )
}
