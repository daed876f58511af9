import {
  ArrowSyncRegular,
  BranchRegular,
  CheckmarkCircleRegular,
  ClockRegular,
  EyeRegular,
  type FluentIcon,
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

export type Look = (typeof stateLooks)[State]

const lookOf = (state: Shown): Look => (state === 'paused' ? 'idle' : stateLooks[state])

/** Each look has a shape as well as a colour. */
const lookIcons = {
  good: CheckmarkCircleRegular,
  drift: WarningRegular,
  review: EyeRegular,
  bad: WrenchRegular,
  accent: SparkleRegular,
  idle: ClockRegular,
} satisfies Record<Look, FluentIcon>

/** These states are told from others of the same look by a shape of their own. */
const ownIcons: Partial<Record<Shown, FluentIcon>> = {
  unreachable: PlugDisconnectedRegular,
  busy: ArrowSyncRegular,
  not_on_branch: BranchRegular,
  paused: PauseRegular,
}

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
  return <span className={`pill ${lookOf(state)}`}>{shared(`state.${state}`)}</span>
}

export function StateMedal({ state }: { state: Shown }) {
  const look = lookOf(state)
  const Icon = ownIcons[state] ?? lookIcons[look]
  return (
    <span className={`medal ${look}`}>
      <Icon />
    </span>
  )
}
