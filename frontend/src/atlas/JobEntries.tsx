import { Button, Link } from '@fluentui/react-components'
import { ArrowUndoRegular } from '@fluentui/react-icons'
import { useState } from 'react'
import { useAction, useRead } from '../api/hooks'
import type { AtlasPlainChange, StoreRun } from '../api/types.gen'
import { shared } from '../i18n/backend'
import { FilterBox, matches } from '../ui/controls'
import { Loaded, Outcome } from '../ui/feedback'
import { toast } from '../ui/toast'
import { Compare } from './Compare'
import { t } from './texts'
import { showInIndex } from './view'

const entriesAtOnce = 20

/** The entries that a job wrote and removed, old beside new. */
export function JobEntries({ run }: { run: StoreRun }) {
  const changes = useRead('job.entries', { project: run.project, run: run.id })
  const [filter, setFilter] = useState('')
  const [limit, setLimit] = useState(entriesAtOnce)
  return (
    <Loaded reading={changes}>
      {({ entries, can_undo }) => {
        if (!entries) return !!run.written && <p className="quiet">{t('job.not_kept')}</p>
        const matching = entries.filter(({ path }) => matches(path, filter))
        return (
          <>
            <div className="row">
              <h3 className="grow">{t('job.entries', { count: entries.length })}</h3>
              {entries.length > entriesAtOnce && <FilterBox label={t('job.filter')} value={filter} onChange={setFilter} />}
              {can_undo && <Undo run={run} />}
            </div>
            <ul className="stack">
              {matching.slice(0, limit).map((change) => (
                <Change key={change.path} slug={run.project} change={change} />
              ))}
            </ul>
            {matching.length > limit && (
              <div>
                <Button onClick={() => setLimit(limit * 3)}>{t('job.more')}</Button>
              </div>
            )}
          </>
        )
      }}
    </Loaded>
  )
}

function Change({ slug, change }: { slug: string; change: AtlasPlainChange }) {
  const { path, old: before, new: after, reused } = change
  return (
    <li className="stack tight">
      <div className="row">
        <p className="grow">{after ? <Link onClick={() => showInIndex(slug, path)}>{path}</Link> : path}</p>
        {reused && <span className="pill good">{t('job.reused')}</span>}
        {!before && <span className="pill accent">{t('job.added')}</span>}
        {!after && <span className="pill bad">{t('state.removed')}</span>}
      </div>
      <Compare before={before} after={after} />
    </li>
  )
}

/** Puts back the entries that a job replaced. It is free, so it asks nothing first. */
export function Undo({ run }: { run: StoreRun }) {
  const undo = useAction('job.undo', run.project)
  const start = async () => {
    const result = await undo.run({ project: run.project, run: run.id })
    if (result) toast(shared('rewrite.undone', { count: result.written ?? 0 }))
  }
  return (
    <>
      <Button icon={<ArrowUndoRegular />} disabledFocusable={undo.pending} onClick={start}>
        {t(undo.pending ? 'undoing' : 'undo')}
      </Button>
      <Outcome of={undo} />
    </>
  )
}
