import { Button, Checkbox, Link, Spinner } from '@fluentui/react-components'
import { DismissRegular, FolderRegular } from '@fluentui/react-icons'
import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from 'react'
import { useAction, useRead } from '../api/hooks'
import type { DshFileDiff, EnginePreview } from '../api/types.gen'
import { shared } from '../i18n/backend'
import { baseName, list, roughly } from '../i18n/format'
import { translator } from '../i18n/translate'
import { CostFigures, FreePart } from '../job/CostFigures'
import { gitDownload } from '../machine/tools'
import { TrustFolder } from '../steps/TrustFolder'
import { SelectLine } from '../ui/controls'
import { Diff } from '../ui/Diff'
import { Activity, Fault, Note } from '../ui/feedback'
import { Facts, More } from '../ui/layout'
import { amend, unchoose, type Choice } from './chosen'
import { Folders, GeneratedFiles, SecretFiles } from './Scope'
import texts from './texts.json'

const t = translator(texts)
const languages: Record<string, string> = { 'en-US': 'English', 'zh-CN': '简体中文' }

type Props = { choice: Choice; alone: boolean; onReady: (ready: boolean) => void; children: ReactNode }

/** What adding one folder would write, and the choices that are free only now. */
export function Preview({ choice, alone, onReady, children }: Props) {
  const { adopt, ...request } = choice
  const { data, fault, fetching, retry } = useRead('project.preview', request, { inTurn: true })
  const plan = fault ? undefined : data
  const track = useAction('folder.start_tracking', choice.path)
  const [trusting, setTrusting] = useState(false)
  const ready = plan !== undefined
  const report = useEffectEvent(onReady)
  useEffect(() => report(ready), [ready])
  const card = useRef<HTMLElement>(null)
  useEffect(() => {
    if (alone) card.current?.scrollIntoView({ block: 'nearest' })
  }, [alone, ready])
  const name = plan?.project.name ?? baseName(choice.path)
  return (
    <section ref={card} className="card stack preview">
      <div className="heading">
        <span className="medal accent">
          <FolderRegular />
        </span>
        <div className="grow">
          <h2 className="clip">{name}</h2>
          <p className="quiet small">{plan?.project.root ?? choice.path}</p>
        </div>
        {fetching && <Spinner size="tiny" aria-label={t('looking')} />}
        <Button
          appearance="subtle"
          icon={<DismissRegular />}
          aria-label={t('leave', { name })}
          onClick={() => unchoose(choice.path)}
        />
      </div>
      <Fault fault={fault} tone="drift" retry={fault?.code === 'git_not_repository' ? undefined : retry}>
        {fault?.code === 'git_not_repository' && (
          <Button onClick={() => track.run({ path: choice.path })}>{t('start_tracking')}</Button>
        )}
        {fault?.code === 'git_ownership' && <Button onClick={() => setTrusting(true)}>{shared('action.trust_folder')}</Button>}
        {fault?.code === 'git_missing' && (
          <Link inline href={gitDownload} target="_blank">
            {shared('action.get_git')}
          </Link>
        )}
      </Fault>
      <Activity of={track} />
      {trusting && <TrustFolder path={choice.path} onTrusted={retry} onClose={() => setTrusting(false)} />}
      {plan && (
        <>
          {plan.new_index ? (
            <NewIndex plan={plan} choice={choice} />
          ) : (
            <p>{plan.already_attached ? t('already') : t('indexed', { count: plan.entries })}</p>
          )}
          {adopt !== undefined && (
            <Checkbox label={t('adopt')} checked={adopt} onChange={() => amend(choice.path, { adopt: !adopt })} />
          )}
          {plan.rows?.map(({ path, problem }) => (
            <Fault key={path} fault={problem} tone="drift" />
          ))}
          <More title={t('writes')}>
            <Facts
              items={[
                [t('creates'), list(plan.creates ?? [])],
                [t('appends'), list(plan.appends ?? [])],
              ]}
            />
            {plan.rows?.map((row) => row.diff && <RowDiff key={row.path} row={row} />)}
            {!plan.rows?.some((row) => row.diff) && <p className="quiet">{t('no_rows')}</p>}
          </More>
        </>
      )}
      {children}
    </section>
  )
}

function NewIndex({ plan, choice }: { plan: EnginePreview; choice: Choice }) {
  return (
    <>
      <CostFigures cost={plan.cost} also={[t('size'), `≈ ${roughly(plan.index_tokens)}`]} />
      <FreePart cost={plan.cost} />
      <p className="quiet small">{t('free')}</p>
      {plan.over_budget && (
        <Note tone="drift">{t('over_budget', { size: roughly(plan.index_tokens), budget: roughly(plan.token_budget) })}</Note>
      )}
      {plan.locale_fixed ? (
        <Facts items={[[t('language'), languages[plan.locale] ?? plan.locale]]} />
      ) : (
        <SelectLine
          title={t('language')}
          text={t('language.text')}
          options={languages}
          value={choice.locale ?? plan.locale}
          onChange={(locale) => amend(choice.path, { locale })}
        />
      )}
      <Folders plan={plan} choice={choice} />
      <GeneratedFiles plan={plan} choice={choice} />
      <SecretFiles paths={plan.secret ?? []} />
    </>
  )
}

function RowDiff({ row }: { row: DshFileDiff }) {
  return (
    <div className="stack tight">
      <p className="quiet">{t('row', { path: row.path })}</p>
      <Diff diff={row.diff} />
    </div>
  )
}
