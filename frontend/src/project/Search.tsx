import { Button, SearchBox, Spinner } from '@fluentui/react-components'
import { CopyRegular, SearchRegular } from '@fluentui/react-icons'
import { useState } from 'react'
import { useRead } from '../api/hooks'
import type { SearchHit } from '../api/types.gen'
import { say, shared } from '../i18n/backend'
import { translator } from '../i18n/translate'
import { usePaused } from '../ui/controls'
import { Empty, Loaded } from '../ui/feedback'
import { copy } from '../ui/toast'
import texts from './texts.json'

const t = translator(texts)

export function Search({ slug }: { slug: string }) {
  const [typed, setTyped] = useState('')
  const query = usePaused(typed.trim())
  const answer = useRead('project.search', { project: slug, query }, { enabled: query !== '', costly: true })
  return (
    <>
      <SearchBox
        size="large"
        style={{ maxWidth: 'none' }}
        aria-label={t('search')}
        placeholder={t('search')}
        value={typed}
        onChange={(_, data) => setTyped(data.value)}
        contentBefore={answer.fetching ? <Spinner size="extra-tiny" aria-hidden /> : <SearchRegular />}
      />
      {query === '' ? (
        <Empty icon={<SearchRegular />} title={t('search.empty')} text={t('search.empty.text')} />
      ) : (
        <Loaded reading={answer} label={shared('search.indexing')}>
          {({ results }) =>
            results?.length ? (
              <ol className="card rows">
                {results.map((result) => (
                  <Result key={result.path} {...result} />
                ))}
              </ol>
            ) : (
              <Empty icon={<SearchRegular />} tone="idle" title={shared('search.nothing')} />
            )
          }
        </Loaded>
      )}
    </>
  )
}

function Result({ path, symbol, start_line, end_line, excerpt, why, entry }: SearchHit) {
  return (
    <li className="stack tight">
      <div className="row">
        <p className="grow">
          <strong>{path}</strong>{' '}
          <span className="quiet">
            · {[symbol, t('search.lines', { from: start_line, to: end_line })].filter(Boolean).join(' · ')}
          </span>
        </p>
        <Button
          size="small"
          appearance="subtle"
          icon={<CopyRegular />}
          aria-label={t('search.copy', { path })}
          onClick={() => copy(path)}
        />
      </div>
      {entry && <p className="small">{entry}</p>}
      {excerpt && <pre>{excerpt}</pre>}
      <p className="quiet small">
        {why?.map(({ signal, detail = '' }) => say({ key: `search.why.${signal}`, args: { detail } })).join(' · ')}
      </p>
    </li>
  )
}
