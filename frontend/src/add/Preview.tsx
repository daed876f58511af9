import { Button, Checkbox, Link, Spinner } from '@fluentui/react-components'
import { DismissRegular, FolderRegular } from '@fluentui/react-icons'
import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from 'react'
import { useAction, useRead } from '../api/hooks'
import type { EnginePreview } from '../api/types.gen'
import { shared } from '../i18n/backend'
import { baseName, list, roughly } from '../i18n/format'
import { CostFigures, FreePart } from '../job/CostFigures'
import { gitDownload } from '../machine/tools'
import { ReadingCost } from '../spend/Spending'
import { TrustFolder } from '../steps/TrustFolder'
import { SelectLine } from '../ui/controls'
import { Activity, Fault, Note } from '../ui/feedback'
import { Facts } from '../ui/layout'
import { amend, requestOf, noteRepository, subfoldersOf, unchoose, type Choice } from './chosen'
import { allBut } from './folderTree'
import { NestedRepositories, RepositoriesIn } from './Repositories'
import { Folders, GeneratedFiles, SecretFiles } from './Scope'
import { t } from './texts'
import { Writes } from './Writes'

const languages: Record<string, string> = { 'en-US': 'English', 'zh-CN': '简体中文' }

type Props = { choice: Choice; isOnlyChoice: boolean; onReady: (ready: boolean) => void; children: ReactNode }

/** What adding one folder would write, and the choices that are free only now. */
export function Preview({ choice, isOnlyChoice, onReady, children }: Props) {
  const { adopt } = choice
  const { data, fault, fetching, retry } = useRead('project.preview', requestOf(choice), { inTurn: true })
  const plan = fault ? undefined : data
  useEffect(() => {
    if (plan) noteRepository(choice.path, plan.project.root, plan.subfolder ?? '')
  }, [choice.path, plan])
  const notRepository = fault?.code === 'git_not_repository' || fault?.code === 'folder_of_repositories'
  const track = useAction('folder.start_tracking', choice.path)
  const [trusting, setTrusting] = useState(false)
  const ready = plan !== undefined && !plan.no_estimate
  const report = useEffectEvent(onReady)
  useEffect(() => report(ready), [ready])
  const card = useRef<HTMLElement>(null)
  useEffect(() => {
    if (isOnlyChoice) card.current?.scrollIntoView({ block: 'nearest' })
  }, [isOnlyChoice, ready])
  const name = plan?.project.name ?? baseName(choice.path)
  return (
    <section ref={card} className="card stack preview">
      <div className="heading">
        <span className="medal accent">
          <FolderRegular />
        </span>
        <div className="grow">
          <h2 className="large clip">{name}</h2>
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
      <Fault fault={fault} tone="drift" retry={notRepository ? undefined : retry}>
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
      {notRepository && <RepositoriesIn folder={choice.path} />}
      <Activity of={track} />
      {trusting && <TrustFolder path={choice.path} onTrusted={retry} onClose={() => setTrusting(false)} />}
      {plan && (
        <>
          <Subfolders plan={plan} choice={choice} />
          {plan.new_index ? <NewIndex plan={plan} choice={choice} /> : <p>{existing(plan)}</p>}
          {plan.reading.tokens > 0 && <ReadingCost reading={plan.reading} />}
          <NestedRepositories nested={plan.nested ?? []} />
          {adopt !== undefined && (
            <Checkbox label={t('adopt')} checked={adopt} onChange={() => amend(choice.path, { adopt: !adopt })} />
          )}
          {plan.rows?.map(({ path, problem }) => (
            <Fault key={path} fault={problem} tone="drift" />
          ))}
          <Writes plan={plan} />
        </>
      )}
      {children}
    </section>
  )
}

function existing(plan: EnginePreview) {
  if (plan.resumes) return shared('attach.resumes')
  return plan.already_attached ? t('already') : t('indexed', { count: plan.entries })
}

/** Says that a chosen folder stands for its whole repository, and offers to leave the rest out. */
function Subfolders({ plan, choice }: { plan: EnginePreview; choice: Choice }) {
  const folders = subfoldersOf(choice)
  if (folders.length === 0) return null
  const exclude = choice.exclude ?? plan.exclude ?? []
  const others = allBut(plan.folders ?? [], folders)
  const leaveOthersOut = others.some((path) => !exclude.includes(path)) && (
    <Button onClick={() => amend(choice.path, { exclude: [...new Set([...exclude, ...others])] })}>{t('only_these')}</Button>
  )
  return <Note actions={leaveOthersOut}>{shared('attach.subfolder', { folders: list(folders), root: plan.project.root })}</Note>
}

function NewIndex({ plan, choice }: { plan: EnginePreview; choice: Choice }) {
  if (plan.no_estimate) return <Fault fault={plan.no_estimate} tone="drift" />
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
