import { Button, Switch } from '@fluentui/react-components'
import { ArrowSyncCheckmarkRegular, GaugeRegular } from '@fluentui/react-icons'
import { useAction, useRead } from '../api/hooks'
import type { StoreRun } from '../api/types.gen'
import type { Project } from '../api/view'
import { shared } from '../i18n/backend'
import { dateKey } from '../i18n/format'
import { openedStep } from '../steps/opened'
import { Fault, LineOutcome, Note, Outcome } from '../ui/feedback'
import { Line, Section } from '../ui/layout'
import { t } from './texts'

// These are cured in the consent. The others are cured by an update, which is the page's main button.
const holdsOfConsent = ['auto_cap_reached', 'auto_account_changed', 'auto_account_unconfirmed']

const modeOf = ({ auto_update }: Project) => (auto_update === 'nightly' || auto_update === 'quiet' ? auto_update : undefined)
const openConsent = ({ slug }: Project) => openedStep.set({ slug, step: 'auto_update' })

/** The part of a project's options. Turning it on goes through the consent, and turning it off does not. */
export function AutoUpdateOptions({ project }: { project: Project }) {
  const configure = useAction('project.configure', project.slug)
  const mode = modeOf(project)
  const turn = (on: boolean) => (on ? openConsent(project) : configure.run({ project: project.slug, auto_update: 'off' }))
  return (
    <Section title={t('auto')}>
      <Line icon={<ArrowSyncCheckmarkRegular />} title={t('auto.on')} text={mode ? shared(`auto.mode.${mode}`) : t('auto.text')}>
        <Switch aria-label={t('auto.on')} checked={mode !== undefined} onChange={(_, data) => turn(data.checked)} />
      </Line>
      {mode && <CapLine project={project} />}
      <LineOutcome of={configure} />
    </Section>
  )
}

function CapLine({ project }: { project: Project }) {
  const { data } = useRead('spend.project', { project: project.slug }, { stamp: project.job?.run_id })
  const thisMonth = data?.months?.find(({ month }) => dateKey(new Date()).startsWith(month))
  const spent = data ? (thisMonth?.automatic ?? 0) : '…'
  return (
    <Line
      icon={<GaugeRegular />}
      title={t('auto.spent', { spent, cap: project.monthly_tokens ?? 0 })}
      text={project.auto_account?.choice.model ?? shared('error.auto_account_unconfirmed')}
    >
      <Button onClick={() => openConsent(project)}>{t('auto.change')}</Button>
    </Line>
  )
}

/** Under a project's state: why it has not updated itself, or our one offer to let it. */
export function AutoUpdateNote({ project, runs }: { project: Project; runs: StoreRun[] }) {
  const configure = useAction('project.configure', project.slug)
  const hold = project.auto_hold
  if (hold && !project.paused) {
    return (
      <Fault fault={hold} about={t('auto.held')} tone="drift">
        {holdsOfConsent.includes(hold.code) && <Button onClick={() => openConsent(project)}>{t('auto.change')}</Button>}
      </Fault>
    )
  }
  if (project.auto_offered || project.shown_state !== 'aligned' || !wasUpdatedByHand(runs)) return null
  const answers = (
    <>
      <Button onClick={() => openConsent(project)}>{t('offer.yes')}</Button>
      <Button onClick={() => configure.run({ project: project.slug, auto_offered: true })}>{t('offer.no')}</Button>
    </>
  )
  return (
    <>
      <Note actions={answers}>{t('offer')}</Note>
      <Outcome of={configure} />
    </>
  )
}

/** A first build follows no drift, so it does not count. */
function wasUpdatedByHand(runs: StoreRun[]) {
  const firstDrift = runs.findIndex((run) => run.state === 'drifted')
  const lastUpdate = runs.findLastIndex((run) => run.kind === 'job' && run.state === 'aligned' && !run.rewrite && !run.undoes)
  return firstDrift >= 0 && lastUpdate > firstDrift
}
