import { Button, Link } from '@fluentui/react-components'
import { DocumentTextRegular, EditRegular } from '@fluentui/react-icons'
import { useEffect, useRef } from 'react'
import type { AtlasPlainEntry } from '../api/types.gen'
import type { Project } from '../api/view'
import { shared } from '../i18n/backend'
import { bytes, list } from '../i18n/format'
import { FileNotes } from '../notes/FileNotes'
import { Note } from '../ui/feedback'
import { Facts } from '../ui/layout'
import { axes, freshnessOf, wordsOn, type Filter, type Standings, type State } from './filter'
import { Relations } from './Relations'
import { canRewrite } from './Rewrite'
import { t } from './texts'
import { isTable, type Place, type Tree } from './tree'
import { Versions } from './Versions'
import { spaced } from './words'

const tones: Record<State, string> = { fresh: 'good', changed: 'drift', waiting: 'accent', removed: 'bad', unknown: 'idle' }

type Props = {
  project: Project
  file: Place
  tree: Tree
  standings: Standings
  /** Changes when the index does. */
  stamp: unknown
  onChoose: (place: Place) => void
  onFilter: (filter: Partial<Filter>) => void
  onOpen: () => void
  onRewrite: () => void
}

/** One file or table, with its entry in plain words. */
export function FileDetails({ project, file, tree, standings, stamp, onChoose, onFilter, onOpen, onRewrite }: Props) {
  const { path, entry } = file
  const state = freshnessOf(file, standings)
  const standing = standings.get(path)
  const head = useRef<HTMLDivElement>(null)
  useEffect(() => void head.current?.scrollIntoView({ block: 'nearest' }), [path])
  return (
    <section className="stack atlas-details" aria-label={path}>
      <div ref={head} className="stack">
        <div className="row">
          <div className="grow">
            <h2 className="large">
              {file.name} {(standing || !entry) && <span className={`pill ${tones[state]}`}>{t(`state.${state}`)}</span>}
            </h2>
            <p className="quiet small">{file.size > 0 ? `${path} · ${bytes(file.size)}` : path}</p>
          </div>
          {!isTable(path) && state !== 'removed' && (
            <Button icon={<DocumentTextRegular />} onClick={onOpen}>
              {t('open')}
            </Button>
          )}
          {canRewrite(file, standings) && (
            <Button icon={<EditRegular />} onClick={onRewrite}>
              {t('rewrite')}
            </Button>
          )}
        </div>
        <p className="purpose">{entry ? entry.purpose : t('waiting')}</p>
      </div>
      {standing && standing.state !== 'fresh' && <p className="quiet">{shared(`entries.state.${standing.state}`)}</p>}
      {(standing?.alike || standing?.gone) && (
        <Note tone="drift">
          {standing.alike && <p>{shared('entries.alike', { count: standing.alike })}</p>}
          {standing.gone && <p>{shared('entries.gone', { names: list(standing.gone) })}</p>}
        </Note>
      )}
      {entry && <Fields entry={entry} onFilter={onFilter} />}
      <FileNotes project={project} path={path} />
      <h3>{t('field.related')}</h3>
      <Relations key={path} file={file} tree={tree} gone={standing?.gone ?? []} onChoose={onChoose} />
      {entry && (
        <>
          <h3>{t('versions')}</h3>
          <Versions slug={project.slug} path={path} stamp={stamp} />
        </>
      )}
    </section>
  )
}

function Fields({ entry, onFilter }: { entry: AtlasPlainEntry; onFilter: Props['onFilter'] }) {
  const tags = axes.flatMap((axis) =>
    wordsOn(axis, entry).map((words) => (
      <span key={axis + words}>
        <span className="quiet">{t(`tag.${axis}`)}</span>{' '}
        <Link title={t('tag.others')} onClick={() => onFilter({ tag: `${axis}:${words}` })}>
          {words}
        </Link>
      </span>
    )),
  )
  return (
    <Facts
      items={[
        [t('field.offers'), spaced(entry.offers)],
        [t('field.watch'), entry.watch],
        [t('field.tags'), tags.length > 0 && <span key="tags" className="atlas-tags">{tags}</span>],
      ]}
    />
  )
}
