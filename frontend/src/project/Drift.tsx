import { CheckmarkCircleRegular, DocumentSearchRegular } from '@fluentui/react-icons'
import { useDeferredValue, useMemo, useState } from 'react'
import { useRead } from '../api/hooks'
import type { HistoryFileChange } from '../api/types.gen'
import type { Project } from '../api/view'
import { showInIndex } from '../atlas/view'
import { number } from '../i18n/format'
import { FilterBox, matches } from '../ui/controls'
import { Empty, Loaded } from '../ui/feedback'
import { FileList } from '../ui/FileList'
import { kindLabel, kinds, kindTones } from '../ui/kinds'
import { isCurrent, stateOf } from '../ui/state'
import { tile } from '../ui/tile'
import { Trail } from '../ui/Trail'
import { groupByFolder, trailWithChanges, type Group } from './folders'
import { t } from './texts'

const mostTiles = 12
const picture = { x: 0, y: 0, width: 300, height: 100 }

export function Drift({ project }: { project: Project }) {
  const changes = useRead(
    'project.changes',
    { project: project.slug },
    { stamp: project.run_id, enabled: !!project.run_id, costly: true },
  )
  if (!project.run_id) return <NoDrift project={project} />
  return (
    <Loaded reading={changes}>
      {({ files, tests }) => (
        <>
          {!!files?.length && <Explorer slug={project.slug} files={files} />}
          {!!tests?.length && (
            <section className="card stack">
              <h2>{t('drift.tests')}</h2>
              <FileList label={t('drift.tests')} files={tests} />
            </section>
          )}
          {!files?.length && !tests?.length && <NoDrift project={project} />}
        </>
      )}
    </Loaded>
  )
}

function NoDrift({ project }: { project: Project }) {
  if (isCurrent(project)) {
    const text = t('drift.none.text', { count: project.entries })
    return <Empty icon={<CheckmarkCircleRegular />} tone="good" title={t('drift.none')} text={text} />
  }
  if (stateOf(project) === 'aligned') {
    return <Empty icon={<DocumentSearchRegular />} tone="idle" title={t('drift.edited')} text={t('drift.edited.text')} />
  }
  const text = t(project.state === 'needs_index' ? 'drift.unbuilt' : 'drift.unknown.text')
  return <Empty icon={<DocumentSearchRegular />} tone="idle" title={t('drift.unknown')} text={text} />
}

function Explorer({ slug, files }: { slug: string; files: HistoryFileChange[] }) {
  const [trail, setTrail] = useState<string[]>([])
  const stillChanged = trailWithChanges(trail, files)
  if (stillChanged.length < trail.length) setTrail(stillChanged)
  const [typed, setTyped] = useState('')
  const filter = useDeferredValue(typed)
  const folder = trail.join('')
  const shown = useMemo(
    () => files.filter(({ path }) => path.startsWith(folder) && matches(path, filter)),
    [files, folder, filter],
  )
  const groups = useMemo(() => groupByFolder(shown, folder), [shown, folder])
  const names = [t('drift.all'), ...trail.map((name) => name.replace(/\/$/, ''))]
  return (
    <section className="card stack">
      <div className="row">
        <Trail label={t('drift.folder')} names={names} onChoose={(depth) => setTrail(trail.slice(0, depth))} />
        {kinds.map((kind) => (
          <span key={kind} className={`key small ${kindTones[kind]}`}>
            {kindLabel(kind)} {number(groups.reduce((sum, group) => sum + group[kind], 0))}
          </span>
        ))}
        <FilterBox label={t('drift.filter')} value={typed} onChange={setTyped} />
      </div>
      {groups.some((group) => group.name) && <Picture groups={groups} onOpen={(name) => setTrail([...trail, name])} />}
      {shown.length === 0 && <p className="quiet">{t('drift.no_match')}</p>}
      <FileList key={folder} label={t('drift.files')} files={shown} rows={10} onOpen={(path) => showInIndex(slug, path)} />
    </section>
  )
}

/** A tile for each folder, larger where more has changed. */
function Picture({ groups, onOpen }: { groups: Group[]; onOpen: (name: string) => void }) {
  const largest = groups.slice(0, mostTiles)
  // A floor under the weights keeps the smallest tile large enough to read and to click.
  const boxes = tile(
    largest.map(({ total }) => Math.max(total, largest[0]!.total / 5)),
    picture,
  )
  const share = (length: number, of: number) => `${(100 * length) / of}%`
  return (
    <>
      <div className="treemap">
        {largest.map((group, index) => {
          const { x, y, width, height } = boxes[index]!
          const style = {
            left: share(x, picture.width),
            top: share(y, picture.height),
            width: share(width, picture.width),
            height: share(height, picture.height),
          }
          const leading = kinds.reduce((most, kind) => (group[kind] > group[most] ? kind : most))
          const Tile = group.name ? 'button' : 'div'
          return (
            <Tile
              key={group.name}
              className={kindTones[leading]}
              style={style}
              title={group.name}
              onClick={group.name ? () => onOpen(group.name) : undefined}
            >
              <strong className="clip">{group.name || t('drift.here')}</strong>
              <span className="clip small">{t('drift.count', { count: group.total })}</span>
              <span className="mix">
                {kinds.map(
                  (kind) => group[kind] > 0 && <i key={kind} className={kindTones[kind]} style={{ flex: group[kind] }} />,
                )}
              </span>
            </Tile>
          )
        })}
      </div>
      {groups.length > mostTiles && <p className="quiet small">{t('drift.more', { shown: mostTiles, count: groups.length })}</p>}
    </>
  )
}
