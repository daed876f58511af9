import { Field, Input, Radio, RadioGroup } from '@fluentui/react-components'
import { useState } from 'react'
import { useAction, useRead } from '../api/hooks'
import type { EngineAutoTerms, StoreAutoMode } from '../api/types.gen'
import type { Project } from '../api/view'
import { say, shared } from '../i18n/backend'
import type { StepProps } from '../steps/opened'
import { Loaded, Note } from '../ui/feedback'
import { Confirm } from '../ui/Modal'
import { money } from './figures'
import { t } from './texts'

const modes = ['nightly', 'quiet'] as const

/** Reads a count as people type it, with or without marks between the thousands. */
const countIn = (text: string) => (/^\d{1,3}([, ]?\d{3}){0,3}$/.test(text.trim()) ? Number(text.replace(/\D/g, '')) : undefined)

/** The standing consent to update a project unasked. It cannot be given before the account is on show. */
export function AutoConsent({ project, onClose }: StepProps) {
  const reading = useRead('auto_update.terms', { project: project.slug }, { costly: true })
  const configure = useAction('project.configure', project.slug)
  const [mode, setMode] = useState<StoreAutoMode>(project.auto_update === 'quiet' ? 'quiet' : 'nightly')
  const [typedCap, setTypedCap] = useState<string>()
  const terms = reading.fault ? undefined : reading.data
  const capText = typedCap ?? terms?.monthly_tokens.toLocaleString('en') ?? ''
  const cap = countIn(capText)
  const agree = () => configure.run({ project: project.slug, auto_update: mode, monthly_tokens: cap, auto_account: terms?.account })
  return (
    <Confirm
      title={t('consent', { name: project.name })}
      label={t('consent.agree')}
      action={configure}
      onConfirm={terms && cap !== undefined && agree}
      onClose={onClose}
    >
      <Loaded reading={reading} label={t('asking')}>
        {(shown) => (
          <>
            <RadioGroup aria-label={t('consent.when')} value={mode} onChange={(_, data) => setMode(data.value as StoreAutoMode)}>
              {modes.map((name) => (
                <Radio key={name} value={name} label={t(`consent.${name}`)} />
              ))}
            </RadioGroup>
            <Field
              label={t('consent.cap')}
              hint={cap === undefined ? undefined : capHint(shown, cap)}
              validationMessage={cap === undefined ? t('consent.cap.invalid') : undefined}
            >
              <Input inputMode="numeric" value={capText} onChange={(_, data) => setTypedCap(data.value)} />
            </Field>
            <Terms project={project} terms={shown} />
          </>
        )}
      </Loaded>
    </Confirm>
  )
}

function capHint({ dearest_million }: EngineAutoTerms, cap: number) {
  const asks = t('consent.asks')
  if (!dearest_million) return asks
  const dearest = { ...dearest_million, amount: (dearest_million.amount * cap) / 1e6 }
  return `${t('consent.dearest', { money: money(dearest) })} ${asks}`
}

function Terms({ project, terms: { account } }: { project: Project; terms: EngineAutoTerms }) {
  return (
    <>
      {project.schedule.off && <Note tone="drift">{shared('auto.no_schedule')}</Note>}
      <Note>
        <p>{shared('job.plan.account', { model: account.choice.model, account: say(account.name) })}</p>
        <p>{shared('auto.terms.source')}</p>
        <p>{shared('auto.terms.git')}</p>
      </Note>
    </>
  )
}
