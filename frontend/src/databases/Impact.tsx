import { useState } from 'react'
import { useRead } from '../api/hooks'
import type { DatabaseImpact, DatabaseTable } from '../api/types.gen'
import { list } from '../i18n/format'
import { FilterBox, usePaused } from '../ui/controls'
import { Loaded, Note } from '../ui/feedback'
import { LongList } from '../ui/LongList'
import { Modal } from '../ui/Modal'
import { t } from './texts'

const notYet = ['db_not_indexed', 'db_needs_index']

/** Picks a table, and shows the code that a change to it would touch. */
export function Impact({ slug, stamp }: { slug: string; stamp: unknown }) {
  const [typed, setTyped] = useState('')
  const [table, setTable] = useState<DatabaseTable>()
  const filter = usePaused(typed.trim())
  const indexed = useRead('database.indexed', { project: slug, query: { filter } }, { stamp, costly: true })
  const none = <p className="quiet">{t(filter ? 'no_match' : 'impact.not_yet')}</p>
  return (
    <section className="card stack">
      <div className="row">
        <div className="grow">
          <h2>{t('impact')}</h2>
          <p className="quiet small">{t('impact.text')}</p>
        </div>
        <FilterBox label={t('filter')} value={typed} onChange={setTyped} />
      </div>
      {notYet.includes(indexed.fault?.code ?? '') ? (
        none
      ) : (
        <Loaded reading={indexed}>
          {({ tables, total }) =>
            !tables?.length ? (
              none
            ) : (
              <>
                <LongList label={t('impact')} items={tables} rows={6}>
                  {(item) => (
                    <button className="list-button" onClick={() => setTable(item)}>
                      <span className="clip">{item.name}</span>
                    </button>
                  )}
                </LongList>
                {total > tables.length && <p className="quiet small">{t('impact.more', { shown: tables.length, total })}</p>}
              </>
            )
          }
        </Loaded>
      )}
      {table && <ImpactDialog slug={slug} table={table} onClose={() => setTable(undefined)} />}
    </section>
  )
}

function ImpactDialog({ slug, table, onClose }: { slug: string; table: DatabaseTable; onClose: () => void }) {
  const impact = useRead('database.impact', { project: slug, table: table.ref })
  return (
    <Modal title={t('impact.title', { table: table.name })} onClose={onClose}>
      <Loaded reading={impact}>{(found) => <Affected {...found} />}</Loaded>
    </Modal>
  )
}

function Affected({ files, total, related, stale, complete }: DatabaseImpact) {
  return (
    <>
      {stale && <Note tone="drift">{t('impact.stale')}</Note>}
      {!complete && <Note tone="drift">{t('impact.incomplete')}</Note>}
      <p>{total > 0 ? t('impact.count', { count: total }) : t('impact.none')}</p>
      {!!files?.length && (
        <LongList label={t('impact.files')} items={files}>
          {({ path, distance, via, stale: changed }) => (
            <>
              <span className={`pill ${distance === 1 ? 'accent' : 'idle'}`}>{t('impact.distance', { count: distance })}</span>
              <span className="grow clip" title={[...(via ?? []), path].join(' → ')}>
                {path} {!!via?.length && <span className="quiet small">{t('impact.via', { via: via.join(' → ') })}</span>}
              </span>
              {changed && <span className="pill drift">{t('impact.changed')}</span>}
            </>
          )}
        </LongList>
      )}
      {!!related?.length && <p className="quiet">{t('impact.related', { tables: list(related.map(({ name }) => name)) })}</p>}
    </>
  )
}
