import { Button, Link, SearchBox, Spinner } from '@fluentui/react-components'
import { CopyRegular, FolderOpenRegular, MapRegular, SearchRegular } from '@fluentui/react-icons'
import { useState } from 'react'
import { cell } from '../api/cell'
import { useRead } from '../api/hooks'
import type { SearchHit } from '../api/types.gen'
import { showInIndex } from '../atlas/view'
import { plainFields } from '../atlas/words'
import { say, shared } from '../i18n/backend'
import { dotted } from '../i18n/format'
import { usePaused } from '../ui/controls'
import { Empty, Loaded } from '../ui/feedback'
import { copy } from '../ui/toast'
import { FileView, showInFolder } from './FileView'
import { NotCovered } from './NotCovered'
import { t } from './texts'

const firstLimit = 8
const lastLimit = 50

/** Each project's search, kept while the person looks at other pages. */
const searches = cell(new Map<string, { typed: string; limit: number }>())

export function Search({ slug }: { slug: string }) {
  const { typed = '', limit = firstLimit } = searches.usePart((all) => all.get(slug)) ?? {}
  const search = (next: { typed: string; limit: number }) => searches.set(new Map(searches.get()).set(slug, next))
  const [opened, setOpened] = useState<SearchHit>()
  const query = usePaused(typed.trim())
  const answer = useRead('project.search', { project: slug, query, limit }, { enabled: query !== '', costly: true })
  return (
    <>
      <SearchBox
        size="large"
        style={{ maxWidth: 'none' }}
        aria-label={t('search')}
        placeholder={t('search')}
        value={typed}
        onChange={(_, data) => search({ typed: data.value, limit: firstLimit })}
        contentBefore={answer.fetching ? <Spinner size="extra-tiny" aria-hidden /> : <SearchRegular />}
      />
      {query !== '' && <NotCovered slug={slug} folders={answer.data?.not_covered ?? []} />}
      {query === '' ? (
        <Empty icon={<SearchRegular />} title={t('search.empty')} text={t('search.empty.text')} />
      ) : (
        <Loaded reading={answer} label={shared('search.indexing')}>
          {({ results }) =>
            results?.length ? (
              <>
                <ol className="card rows">
                  {results.map((hit) => (
                    <Hit key={hit.path} slug={slug} hit={hit} onOpen={() => setOpened(hit)} />
                  ))}
                </ol>
                {results.length === lastLimit && <p className="quiet small">{t('search.most', { count: lastLimit })}</p>}
                {results.length >= limit && limit < lastLimit && (
                  <div>
                    <Button onClick={() => search({ typed, limit: Math.min(limit * 3, lastLimit) })}>{t('search.more')}</Button>
                  </div>
                )}
              </>
            ) : (
              <Empty icon={<SearchRegular />} tone="idle" title={shared('search.nothing')} />
            )
          }
        </Loaded>
      )}
      {opened && <FileView slug={slug} path={opened.path} hit={opened} onClose={() => setOpened(undefined)} />}
    </>
  )
}

function Hit({ slug, hit, onOpen }: { slug: string; hit: SearchHit; onOpen: () => void }) {
  const { path, symbol, start_line, end_line, excerpt, why, entry } = hit
  return (
    <li className="stack tight">
      <div className="row">
        <p className="grow">
          <Link aria-label={t('search.open', { path })} onClick={onOpen}>
            <strong>{path}</strong>
          </Link>{' '}
          <span className="quiet">
            · {dotted([symbol, t('search.lines', { from: start_line, to: end_line })])}
          </span>
        </p>
        {entry && (
          <Button
            size="small"
            appearance="subtle"
            icon={<MapRegular />}
            aria-label={t('search.index', { path })}
            onClick={() => showInIndex(slug, path)}
          >
            {t('search.in_index')}
          </Button>
        )}
        <Button
          size="small"
          appearance="subtle"
          icon={<FolderOpenRegular />}
          title={t('file.folder')}
          aria-label={t('search.folder', { path })}
          onClick={() => showInFolder(slug, path)}
        />
        <Button
          size="small"
          appearance="subtle"
          icon={<CopyRegular />}
          aria-label={t('search.copy', { path })}
          onClick={() => copy(path)}
        />
      </div>
      {entry && <p>{plainFields(entry).purpose}</p>}
      {excerpt && <pre>{excerpt}</pre>}
      <p className="quiet small">
        {why?.map(({ signal, detail = '' }) => say({ key: `search.why.${signal}`, args: { detail } })).join(' · ')}
      </p>
    </li>
  )
}
