import { Button } from '@fluentui/react-components'
import { AddRegular, DatabaseRegular } from '@fluentui/react-icons'
import { useState } from 'react'
import { useAction, useRead } from '../api/hooks'
import type { DatabaseDescription, DatabaseSource } from '../api/types.gen'
import type { Project } from '../api/view'
import { shared } from '../i18n/backend'
import { dotted, moment } from '../i18n/format'
import { projectPage, redirect } from '../shell/route'
import { Activity, Empty, Loaded } from '../ui/feedback'
import { Line } from '../ui/layout'
import { Confirm } from '../ui/Modal'
import { Impact } from './Impact'
import { Review } from './Review'
import { engines, SourceForm } from './SourceForm'
import { t } from './texts'

const tones = {
  accepted: 'good',
  waiting: 'accent',
  needs_review: 'review',
  unreachable: 'bad',
  not_connected: 'idle',
  disconnected: 'idle',
}

type Dialog = { form: DatabaseDescription } | { review: string } | { remove: string }

/** With review, it opens on the first source that waits for one. */
export function Databases({ project, review }: { project: Project; review: boolean }) {
  const { slug } = project
  const sources = useRead('database.list', { project: slug }, { stamp: project.run_id })
  const check = useAction('database.check', slug)
  const [dialog, setDialog] = useState<Dialog>()
  const close = () => {
    setDialog(undefined)
    redirect(projectPage(slug, 'databases'))
  }
  const all = sources.data ?? []
  const taken = all.map(({ settings }) => settings.id)
  const add = (
    <Button
      icon={<AddRegular />}
      onClick={() => setDialog({ form: { id: taken.includes('primary') ? '' : 'primary', engine: 'postgresql', database: '' } })}
    >
      {t('add')}
    </Button>
  )
  const reviewed = all.find(({ settings, state }) =>
    dialog ? 'review' in dialog && settings.id === dialog.review : review && state === 'needs_review',
  )
  return (
    <>
      <Loaded reading={sources}>
        {() =>
          all.length === 0 ? (
            <Empty icon={<DatabaseRegular />} title={t('empty')} text={t('empty.text')}>
              {add}
            </Empty>
          ) : (
            <>
              <div className="card rows">
                {all.map((source) => (
                  <SourceLine key={source.settings.id} source={source} open={setDialog} />
                ))}
                <div className="stack">
                  <div className="row">
                    {add}
                    <Button disabledFocusable={check.pending} onClick={() => check.run({ project: slug })}>
                      {t('check')}
                    </Button>
                  </div>
                  <Activity of={check} />
                </div>
              </div>
              <Impact slug={slug} stamp={project.index_hash} />
            </>
          )
        }
      </Loaded>
      {dialog && 'form' in dialog && (
        <SourceForm
          slug={slug}
          initial={dialog.form}
          taken={taken}
          onClose={close}
          onSaved={(source) => setDialog(source?.state === 'needs_review' ? { review: source.settings.id } : undefined)}
        />
      )}
      {reviewed && <Review key={reviewed.settings.id} slug={slug} source={reviewed} onClose={close} />}
      {dialog && 'remove' in dialog && <Remove slug={slug} source={dialog.remove} onClose={close} />}
    </>
  )
}

function Remove({ slug, source, onClose }: { slug: string; source: string; onClose: () => void }) {
  const remove = useAction('database.remove', slug)
  const confirm = () => remove.run({ project: slug, source })
  return (
    <Confirm title={t('remove.title', { source })} label={t('remove')} action={remove} onClose={onClose} onConfirm={confirm}>
      <p>{t('remove.text')}</p>
    </Confirm>
  )
}

function SourceLine({ source: { settings, state, outcome }, open }: { source: DatabaseSource; open: (dialog: Dialog) => void }) {
  const { id, engine, database, host, variable } = settings
  const connected = state !== 'not_connected' && state !== 'disconnected'
  const about = [
    engines[engine] ?? engine,
    database,
    variable ?? host,
    outcome.checked_at && t('seen', { count: outcome.tables, time: moment(outcome.checked_at) }),
  ]
  return (
    <Line
      icon={<DatabaseRegular />}
      title={
        <>
          <strong>{id}</strong> <span className={`pill ${tones[state]}`}>{shared(`db.state.${state}`)}</span>
        </>
      }
      text={dotted(about)}
    >
      {connected && outcome.snapshot && (
        <Button onClick={() => open({ review: id })}>
          {state === 'needs_review' ? shared('action.review_database') : t('tables')}
        </Button>
      )}
      {engine in engines && (
        <Button appearance={connected ? 'subtle' : undefined} onClick={() => open({ form: settings })}>
          {t(connected ? 'edit' : 'connect')}
        </Button>
      )}
      {state !== 'disconnected' && (
        <Button appearance="subtle" onClick={() => open({ remove: id })}>
          {t('remove')}
        </Button>
      )}
    </Line>
  )
}
