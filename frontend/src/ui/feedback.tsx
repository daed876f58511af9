import { Button, ProgressBar, Spinner } from '@fluentui/react-components'
import { CheckmarkCircleFilled, DismissCircleFilled, InfoFilled, WarningFilled } from '@fluentui/react-icons'
import { Children, type ReactNode } from 'react'
import type { ActionState, Reading } from '../api/hooks'
import type { EngineTask, FaultError } from '../api/types.gen'
import { advice, cause, say } from '../i18n/backend'
import { percent } from '../i18n/format'
import { useShownHere } from './once'
import { t } from './texts'

const noteIcons = { accent: InfoFilled, good: CheckmarkCircleFilled, drift: WarningFilled, bad: DismissCircleFilled }

const reveal = (element: HTMLElement | null) => void element?.scrollIntoView({ block: 'nearest' })

type NoteProps = { tone?: keyof typeof noteIcons; actions?: ReactNode; children: ReactNode }

/** A message in a coloured box. A bad one scrolls itself into sight. */
export function Note({ tone = 'accent', actions, children }: NoteProps) {
  const Icon = noteIcons[tone]
  return (
    <div ref={tone === 'bad' ? reveal : undefined} className={`note ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon className="toned" />
      <div className="row grow">
        <div className="stack tight grow">{children}</div>
        {actions}
      </div>
    </div>
  )
}

type FaultProps = {
  fault: FaultError | null | undefined
  about?: string
  tone?: 'bad' | 'drift'
  retry?: () => void
  /** A toast gives way when the screen shows the same fault. */
  inToast?: boolean
  children?: ReactNode
}

/** A cause and its next step. The children are buttons that take that step. */
export function Fault({ fault, about, tone = 'bad', retry, inToast, children }: FaultProps) {
  const hasButtons = retry !== undefined || Children.toArray(children).length > 0
  const inPage = hasButtons ? 'note with buttons' : 'note'
  const shownHere = useShownHere(fault, inToast ? 'toast' : inPage)
  if (!fault || !shownHere) return null
  const actions = (
    <>
      {children}
      {retry && <Button onClick={retry}>{t('retry')}</Button>}
    </>
  )
  return (
    <Note tone={fault.code === 'cancelled' || fault.code === 'job_stopped' ? 'accent' : tone} actions={actions}>
      <p>
        <strong>{about ? t('about', { about, cause: cause(fault) }) : cause(fault)}</strong>
      </p>
      <p>{advice(fault)}</p>
      {fault.detail && (
        <details className="small">
          <summary>{t('details')}</summary>
          <pre>{fault.detail}</pre>
        </details>
      )}
    </Note>
  )
}

export function Loading({ label = t('loading') }: { label?: string }) {
  return <Spinner className="empty" size="small" label={label} />
}

/** Shows a read's loading or error state, or else its data. */
export function Loaded<Data>({
  reading,
  label,
  children,
}: {
  reading: Reading<Data>
  label?: string
  children: (data: Data) => ReactNode
}) {
  if (reading.fault) return <Fault fault={reading.fault} retry={reading.retry} />
  return reading.data === undefined ? <Loading label={label} /> : children(reading.data)
}

type EmptyProps = { icon: ReactNode; title: string; text?: string; tone?: string; children?: ReactNode }

/** Stands in for a list that has nothing in it. */
export function Empty({ icon, title, text, tone = 'accent', children }: EmptyProps) {
  return (
    <div className="card stack empty">
      <span className={`medal ${tone}`}>{icon}</span>
      <h2>{title}</h2>
      {text && <p className="quiet">{text}</p>}
      {children}
    </div>
  )
}

export function TaskProgress({ task, cancel }: { task: EngineTask | undefined; cancel: () => void }) {
  const { step, done = 0, total = 0 } = task?.progress ?? {}
  const label = step?.key ? say(step) : t('working')
  return (
    <div className="row">
      <div className="stack tight grow">
        <p>
          <output>{label}</output> {total > 0 && <span className="quiet">{percent(done / total)}</span>}
        </p>
        <ProgressBar aria-label={label} thickness="large" value={total > 0 ? Math.min(done / total, 1) : undefined} />
      </div>
      <Button size="small" onClick={cancel}>
        {t('cancel')}
      </Button>
    </div>
  )
}

/** What went wrong with an action. The children are buttons that answer its fault. */
export function Outcome({ of, children }: { of: ActionState; children?: ReactNode }) {
  return (
    <>
      <Fault fault={of.fault}>{children}</Fault>
      {of.problems.map((problem, index) => (
        <Fault key={index} fault={problem} tone="drift" />
      ))}
    </>
  )
}

/** An action's progress with a way to cancel it, and then its outcome. */
export function Activity({ of, children }: { of: ActionState; children?: ReactNode }) {
  return of.pending ? <TaskProgress task={of.task} cancel={of.cancel} /> : <Outcome of={of}>{children}</Outcome>
}

/** An Outcome among the lines of a card, where it takes no room while there is none. */
export function LineOutcome({ of }: { of: ActionState }) {
  return (
    <div className="stack optional">
      <Outcome of={of} />
    </div>
  )
}

/** The same for an Activity. */
export function LineActivity({ of }: { of: ActionState }) {
  return (
    <div className="stack optional">
      <Activity of={of} />
    </div>
  )
}

/** The same for a read that failed. */
export function LineFault({ of }: { of: Reading<unknown> }) {
  return (
    <div className="stack optional">
      <Fault fault={of.fault} retry={of.retry} />
    </div>
  )
}
