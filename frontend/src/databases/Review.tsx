import { Button } from '@fluentui/react-components'
import { useState } from 'react'
import { useAction, useRead } from '../api/hooks'
import type { DatabaseSource, DatabaseTable } from '../api/types.gen'
import { say, shared } from '../i18n/backend'
import { list } from '../i18n/format'
import { FilterBox, usePaused } from '../ui/controls'
import { Loaded, Note } from '../ui/feedback'
import { LongList } from '../ui/LongList'
import { Confirm, Modal } from '../ui/Modal'
import { t } from './texts'

const pageSize = 200
const tones = { unchanged: 'idle', new: 'good', changed: 'drift', removed: 'bad' }

/** A source's tables. Accepting passes on the hash of exactly the snapshot that is on show. */
export function Review({
  slug,
  source: { settings, state, outcome },
  onClose,
}: {
  slug: string
  source: DatabaseSource
  onClose: () => void
}) {
  const [typed, setTyped] = useState('')
  const [offset, setOffset] = useState(0)
  const filter = usePaused(typed.trim())
  const which = { project: slug, source: settings.id }
  const page = useRead('database.tables', { ...which, query: { filter, offset, limit: pageSize } })
  const accept = useAction('database.accept', slug)
  // The list of sources may catch up only after this has opened, and moves on again before it has closed.
  const [reviewing, setReviewing] = useState(false)
  if (state === 'needs_review' && !reviewing) setReviewing(true)
  const title = t('review', { source: settings.id })
  const onFilter = (text: string) => {
    setTyped(text)
    setOffset(0)
  }
  const body = (
    <>
      <p>
        {reviewing
          ? t('review.text', { added: outcome.new, changed: outcome.changed, removed: outcome.removed })
          : shared(`db.state.${state}`)}
      </p>
      {outcome.left_out && <Note tone="drift">{shared('db.left_out', { tables: list(outcome.left_out) })}</Note>}
      <FilterBox label={t('filter')} value={typed} onChange={onFilter} />
      <Loaded reading={page}>
        {({ tables, total }) =>
          total === 0 ? (
            <p className="quiet">{t('no_match')}</p>
          ) : (
            <>
              <LongList key={`${filter} ${offset}`} label={t('tables')} items={tables ?? []} rows={7}>
                {(table) => <TableRow {...table} />}
              </LongList>
              {total > pageSize && (
                <div className="row">
                  <p className="grow quiet small">
                    {t('page', { from: offset + 1, to: Math.min(offset + pageSize, total), total })}
                  </p>
                  <Button size="small" disabledFocusable={offset === 0} onClick={() => setOffset(offset - pageSize)}>
                    {t('page.previous')}
                  </Button>
                  <Button
                    size="small"
                    disabledFocusable={offset + pageSize >= total}
                    onClick={() => setOffset(offset + pageSize)}
                  >
                    {t('page.next')}
                  </Button>
                </div>
              )}
            </>
          )
        }
      </Loaded>
    </>
  )
  if (!reviewing)
    return (
      <Modal title={title} onClose={onClose}>
        {body}
      </Modal>
    )
  const snapshot = page.data?.snapshot
  return (
    <Confirm
      title={title}
      label={t('accept')}
      action={accept}
      onClose={onClose}
      onConfirm={!!snapshot && (() => accept.run({ ...which, snapshot }))}
    >
      {body}
    </Confirm>
  )
}

function TableRow({ name, change, parts = [], columns = [] }: DatabaseTable) {
  const partNames = list(parts.map((part) => say({ key: `db.part.${part}` })))
  const definitions = columns.map(({ name: column, was, now }) =>
    was && now ? `~ ${column} ${was} → ${now}` : `${now ? '+' : '−'} ${column} ${now ?? was}`,
  )
  return (
    <>
      <div className="grow two-lines">
        {columns.length === 0 ? (
          <p>
            {name} <span className="quiet small">{partNames}</span>
          </p>
        ) : (
          <details open={change === 'changed'}>
            <summary>
              {name} <span className="quiet small">{partNames}</span>
            </summary>
            <pre>{definitions.join('\n')}</pre>
          </details>
        )}
      </div>
      <span className={`pill ${tones[change]}`}>{shared(`db.change.${change}`)}</span>
    </>
  )
}
