import { Button, Field, Input, Radio, RadioGroup } from '@fluentui/react-components'
import { useState, type KeyboardEvent } from 'react'
import { useAction, useRead } from '../api/hooks'
import type { DatabaseServerKind, DatabaseForm, DatabaseDescription, DatabaseSource, DatabaseTLS } from '../api/types.gen'
import { DropDown, isEnter, labelled } from '../ui/controls'
import { Activity, Fault, Loaded, Note } from '../ui/feedback'
import { More } from '../ui/layout'
import { Modal } from '../ui/Modal'
import { copy } from '../ui/toast'
import { t } from './texts'

export const engines: Record<DatabaseServerKind, string> = { postgresql: 'PostgreSQL', mysql: 'MySQL', opengauss: 'openGauss' }
const ways = ['fields', 'pasted', 'variable'] as const
const protections: DatabaseTLS[] = ['auto', 'verify', 'encrypt', 'off']

type Way = (typeof ways)[number]
type Draft = ReturnType<typeof draftOf>

const draftOf = (saved: DatabaseDescription) => ({
  id: saved.id,
  engine: saved.engine,
  database: saved.database,
  namespaces: saved.namespaces?.join(', ') ?? '',
  host: saved.host ?? '',
  port: String(saved.port ?? ''),
  user: saved.user ?? '',
  tls: saved.tls ?? 'auto',
  authority: saved.authority ?? '',
  variable: saved.variable ?? '',
  password: '',
  pasted: '',
  // These complete a pasted string. They are apart from the form's, which would silently overrule it.
  pasted_user: '',
  pasted_password: '',
})

const namesIn = (text: string) =>
  text
    .split(/[,，]/)
    .map((name) => name.trim())
    .filter(Boolean)

/** Only the fields of the chosen way are sent, so that a hidden one decides nothing. */
function formOf(way: Way, draft: Draft): DatabaseForm {
  const { id, engine, database, host, port, user, tls, authority, variable, password, pasted } = draft
  const namespaces = engine === 'mysql' ? [] : namesIn(draft.namespaces)
  const common = { id, engine, database, namespaces }
  if (way === 'variable') return { settings: { ...common, variable } }
  if (way === 'pasted') return { settings: { ...common, database: '', user: draft.pasted_user }, password: draft.pasted_password, pasted }
  return { settings: { ...common, host, port: Number(port), user, tls, authority }, password }
}

type Props = {
  slug: string
  initial: DatabaseDescription
  taken: string[]
  onSaved: (source: DatabaseSource | undefined) => void
  onClose: () => void
}

export function SourceForm({ slug, initial, taken, onSaved, onClose }: Props) {
  const [draft, setDraft] = useState(() => draftOf(initial))
  const editing = taken.includes(initial.id)
  const usesVariable = editing && initial.variable && initial.user === undefined
  const [wanted, setWanted] = useState<Way>(usesVariable ? 'variable' : 'fields')
  const [tested, setTested] = useState<DatabaseForm>()
  const noKeyring = useRead('database.keyring', {}, { costly: true }).data?.problem
  const way = noKeyring ? 'variable' : wanted
  const form = formOf(way, draft)
  const grants = useRead('database.grants', form.settings)
  const test = useAction('database.test', slug)
  const add = useAction('database.add', slug)
  const id = draft.id.trim() || 'primary'
  const nameProblem = !editing && taken.includes(id) ? t('id.taken') : undefined
  const busy = test.pending || add.pending
  const lastAttempt = tested ? test : add

  const runTest = () => {
    setTested(form)
    return test.run({ project: slug, form })
  }
  const save = async () => {
    if (busy || nameProblem) return
    setTested(undefined)
    const report = await add.run({ project: slug, form })
    if (report) onSaved(report.sources?.find(({ settings }) => settings.id === id))
  }
  const saveOnEnter = (event: KeyboardEvent) => isEnter(event) && save()
  const input = (
    name: Exclude<keyof Draft, 'engine' | 'tls' | 'id'>,
    { hint, ...props }: { type?: 'password' | 'number'; placeholder?: string; hint?: string } = {},
  ) => (
    <Field label={t(`field.${name}`)} hint={hint}>
      <Input
        autoComplete="off"
        spellCheck={false}
        value={draft[name]}
        onChange={(_, data) => setDraft({ ...draft, [name]: data.value })}
        onKeyDown={saveOnEnter}
        {...props}
      />
    </Field>
  )
  const actions = (
    <>
      <Button appearance="primary" disabledFocusable={busy || !!nameProblem} onClick={save}>
        {t('save')}
      </Button>
      <Button disabledFocusable={busy} onClick={runTest}>
        {t('test')}
      </Button>
    </>
  )
  return (
    <Modal title={editing ? t('edit.title', { source: initial.id }) : t('add')} busy={busy} actions={actions} onClose={onClose}>
      <Fault fault={noKeyring} tone="drift" />
      {!noKeyring && (
        <RadioGroup
          layout="horizontal"
          className="row"
          aria-label={t('way')}
          value={way}
          onChange={(_, data) => setWanted(data.value as Way)}
        >
          {ways.map((name) => (
            <Radio key={name} value={name} label={t(`way.${name}`)} />
          ))}
        </RadioGroup>
      )}
      {way === 'pasted' && input('pasted', { type: 'password', placeholder: 'postgres://user:password@host/database' })}
      {way === 'variable' && input('variable')}
      <div className="fields">
        <Field label={t('field.engine')} hint={way === 'pasted' ? t('unsaid') : undefined}>
          <DropDown options={engines} value={draft.engine} onChange={(engine) => setDraft({ ...draft, engine })} />
        </Field>
        {way === 'fields' && input('host', { placeholder: 'localhost' })}
        {way === 'fields' && input('port', { type: 'number', placeholder: draft.engine === 'mysql' ? '3306' : '5432' })}
        {way !== 'pasted' && input('database')}
        {way === 'fields' && input('user')}
        {way === 'fields' && input('password', { type: 'password', hint: initial.user && t('password.again') })}
        {way === 'pasted' && input('pasted_user', { hint: t('unsaid') })}
        {way === 'pasted' && input('pasted_password', { type: 'password', hint: t('unsaid') })}
        {draft.engine !== 'mysql' && input('namespaces', { placeholder: 'public' })}
        {way === 'fields' && (
          <Field label={t('field.tls')}>
            <DropDown
              options={labelled(protections, (tls) => t(`tls.${tls}`))}
              value={draft.tls}
              onChange={(tls) => setDraft({ ...draft, tls })}
            />
          </Field>
        )}
        {way === 'fields' && draft.tls === 'verify' && input('authority')}
        <Field label={t('field.id')} validationMessage={nameProblem}>
          <Input
            readOnly={editing}
            value={draft.id}
            onChange={(_, data) => setDraft({ ...draft, id: data.value })}
            onKeyDown={saveOnEnter}
          />
        </Field>
      </div>
      <p className="quiet small">{t(way === 'variable' ? 'variable.text' : 'keyring.text')}</p>
      <Activity of={lastAttempt} />
      {test.result && JSON.stringify(tested) === JSON.stringify(form) && (
        <Note tone="good">{t('contact', { count: test.result.tables, version: test.result.server_version })}</Note>
      )}
      <More title={t('grants')} open={lastAttempt.fault?.code === 'db_no_tables'}>
        <Loaded reading={grants}>
          {({ sql }) => (
            <>
              <pre>{sql}</pre>
              <div>
                <Button size="small" onClick={() => copy(sql)}>
                  {t('grants.copy')}
                </Button>
              </div>
            </>
          )}
        </Loaded>
      </More>
    </Modal>
  )
}
