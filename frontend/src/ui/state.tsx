import {
  ArrowSyncRegular,
  BranchRegular,
  CheckmarkCircleRegular,
  ClockRegular,
  EyeRegular,
  PauseRegular,
  PlugDisconnectedRegular,
  SparkleRegular,
  WarningRegular,
  WrenchRegular,
} from '@fluentui/react-icons'
import { type State, stateLooks } from '../api/types.gen'
import type { Project } from '../api/view'
import { say, shared } from '../i18n/backend'
import { t } from './texts'

type Shown = State | 'paused'

/** Each state has a shape as well as a colour. */
export const looks = {
  aligned: { tone: stateLooks.aligned, Icon: CheckmarkCircleRegular },
  drifted: { tone: stateLooks.drifted, Icon: WarningRegular },
  needs_review: { tone: stateLooks.needs_review, Icon: EyeRegular },
  broken: { tone: stateLooks.broken, Icon: WrenchRegular },
  unreachable: { tone: stateLooks.unreachable, Icon: PlugDisconnectedRegular },
  needs_index: { tone: stateLooks.needs_index, Icon: SparkleRegular },
  busy: { tone: stateLooks.busy, Icon: ArrowSyncRegular },
  unchecked: { tone: stateLooks.unchecked, Icon: ClockRegular },
  not_on_branch: { tone: stateLooks.not_on_branch, Icon: BranchRegular },
  paused: { tone: 'idle', Icon: PauseRegular },
} satisfies Record<Shown, unknown>

export const stateOf = (project: Project): Shown => (project.paused ? 'paused' : project.shown_state)

/** Whether we can vouch for the index now. Edits since the last check, or a pause, may hide a change. */
export const isCurrent = (project: Project) => stateOf(project) === 'aligned' && project.edits_since_check === 0

export function summaryOf({ paused, job, summary }: Project) {
  if (job) return job.stopping ? shared('job.step.stopping') : t('job_progress', { done: job.done, total: job.total })
  return paused ? t('paused') : say(summary)
}

export const editsOf = (project: Project) =>
  project.edits_since_check > 0 ? t('edits', { count: project.edits_since_check }) : ''

/** The share of files that the index describes. */
export const coverageOf = ({ entries, files, drift }: Project) =>
  files > 0 ? Math.min(Math.max(entries - drift.removed_total, 0) / files, 1) : 0

export function StatePill({ state }: { state: Shown }) {
  return <span className={`pill ${looks[state].tone}`}>{shared(`state.${state}`)}</span>
}

export function StateMedal({ state }: { state: Shown }) {
  const { tone, Icon } = looks[state]
  return (
    <span className={`medal ${tone}`}>
      <Icon />
    </span>
  )
}
