import { Button } from '@fluentui/react-components'
import { MapRegular } from '@fluentui/react-icons'
import { useDeferredValue, useMemo, useState } from 'react'
import { useRead } from '../api/hooks'
import type { StoreRun } from '../api/types.gen'
import type { Project } from '../api/view'
import { FileView } from '../search/FileView'
import { usePaused } from '../ui/controls'
import { Empty, Fault, Loaded, Note } from '../ui/feedback'
import './atlas.css'
import { paletteOf } from './colours'
import { FileDetails } from './FileDetails'
import { FileTree } from './FileTree'
import { deservesALook, filtered, isFiltering, noFilter, tagCounts, type Filter, type Standings } from './filter'
import { Filters } from './Filters'
import { FolderDetails } from './FolderDetails'
import { LastRewrite } from './LastRewrite'
import { Legend, MapHead } from './Legend'
import { canRewrite, Rewrite } from './Rewrite'
import { t } from './texts'
import { TileMap } from './TileMap'
import { isTable, trailTo, treeOf, withFolders, type Place, type Tree } from './tree'
import { changeView, useIndexView } from './view'

/** Draws the entries first. Freshness and findings take a look at every file, and follow. */
export function IndexTab({ project, runs }: { project: Project; runs: StoreRun[] }) {
  const request = { project: project.slug }
  const stamp = `${project.run_id} ${project.job?.run_id}`
  const edits = usePaused(project.edits_since_check)
  const items = useRead('index.items', request, { stamp, costly: true })
  const looked = useRead('index.standings', request, { stamp: [stamp, edits], costly: true, enabled: !!items.data })
  const hasNewFiles = project.drift.added_total > 0
  const changes = useRead('project.changes', request, { stamp: project.run_id, costly: true, enabled: hasNewFiles })

  const drifted = hasNewFiles ? changes.data?.files : undefined
  const tree = useMemo(() => {
    const waiting = (drifted ?? []).filter(({ kind }) => kind === 'added')
    return treeOf(items.data ?? [], waiting.map(({ path, new_size = 0 }) => ({ path, size: new_size })))
  }, [items.data, drifted])
  const standings = useMemo(() => new Map(looked.data?.map((standing) => [standing.path, standing])), [looked.data])
  return (
    <Loaded reading={items}>
      {() =>
        tree.files.length === 0 ? (
          <Empty icon={<MapRegular />} tone="idle" title={t('empty')} text={t('empty.text')} />
        ) : (
          <>
            <Fault fault={looked.fault} retry={looked.retry} tone="drift" />
            <LastRewrite runs={runs} />
            <Explorer project={project} tree={tree} standings={standings} stamp={stamp} />
          </>
        )
      }
    </Loaded>
  )
}

function Explorer({ project, tree, standings, stamp }: { project: Project; tree: Tree; standings: Standings; stamp: string }) {
  const { slug } = project
  const view = useIndexView(slug)
  const [opened, setOpened] = useState<string>()
  const [rewriting, setRewriting] = useState<string[]>()

  const filter = useDeferredValue(view.filter)
  const matching = useMemo(() => filtered(tree.files, filter, standings), [tree, filter, standings])
  const shown = useMemo(() => withFolders(matching), [matching])
  const findings = useMemo(() => tree.files.filter((file) => deservesALook(file, standings)), [tree, standings])
  // One layer would make a map of one colour.
  const hasLayers = useMemo(() => tagCounts(tree.files, 'layer').length > 1, [tree])
  const colouring = view.colouring ?? (hasLayers ? 'layer' : 'importance')
  const palette = useMemo(() => paletteOf(colouring, tree.files, standings), [colouring, tree, standings])

  const chosen = tree.byPath.get(view.chosen)
  const zoom = tree.byPath.get(view.zoom) ?? tree.top
  const related = new Set([...(chosen?.entry?.related ?? []), ...(tree.namedBy.get(view.chosen) ?? [])])

  const choose = (place: Place) => {
    // A folder fills the map. For a file, the map draws back only as far as it must.
    const folder = place.children ? place : trailTo(zoom).findLast(({ path }) => place.path.startsWith(path))!
    changeView(slug, { chosen: place.path, zoom: folder.path })
  }
  const narrow = (change: Partial<Filter>) => changeView(slug, { filter: { ...view.filter, ...change } })
  const open = ({ path }: Place) => isTable(path) || setOpened(path)
  const rewrite = (files: Place[]) => setRewriting(files.map(({ path }) => path))
  return (
    <>
      <Findings
        count={findings.length}
        rewritable={findings.filter((file) => canRewrite(file, standings))}
        onShow={() => changeView(slug, { chosen: '', zoom: '', filter: { ...noFilter, state: 'findings' } })}
        onRewrite={rewrite}
      />
      <div className="card stack">
        <Filters files={tree.files} matching={matching.length} filter={view.filter} onChange={narrow} />
        <div className="atlas">
          <FileTree
            top={tree.top}
            shown={shown}
            filtering={isFiltering(filter)}
            chosen={chosen}
            palette={palette}
            standings={standings}
            onChoose={choose}
            onOpen={open}
          />
          <div className="stack tight">
            <MapHead folder={zoom} colouring={colouring} onChoose={choose} onColour={(by) => changeView(slug, { colouring: by })} />
            <TileMap folder={zoom} palette={palette} shown={shown} chosen={chosen} related={related} onChoose={choose} />
            <Legend keys={palette.keys} filter={view.filter} onFilter={narrow} />
            {!chosen && <Outside path={view.chosen} onOpen={() => setOpened(view.chosen)} />}
            {chosen?.children && (
              <FolderDetails folder={chosen} tree={tree} shown={shown} standings={standings} onChoose={choose} onRewrite={rewrite} />
            )}
            {chosen && !chosen.children && (
              <FileDetails
                project={project}
                file={chosen}
                tree={tree}
                standings={standings}
                stamp={stamp}
                onChoose={choose}
                onFilter={narrow}
                onOpen={() => open(chosen)}
                onRewrite={() => rewrite([chosen])}
              />
            )}
          </div>
        </div>
      </div>
      {opened && <FileView slug={slug} path={opened} onClose={() => setOpened(undefined)} />}
      {rewriting && <Rewrite project={project} paths={rewriting} onClose={() => setRewriting(undefined)} />}
    </>
  )
}

type FindingsProps = { count: number; rewritable: Place[]; onShow: () => void; onRewrite: (files: Place[]) => void }

function Findings({ count, rewritable, onShow, onRewrite }: FindingsProps) {
  if (count === 0) return null
  const actions = (
    <>
      <Button onClick={onShow}>{t('findings.show')}</Button>
      {rewritable.length > 0 && (
        <Button onClick={() => onRewrite(rewritable)}>{t('rewrite.these', { count: rewritable.length })}</Button>
      )}
    </>
  )
  return (
    <Note tone="drift" actions={actions}>
      <p>
        <strong>{t('findings', { count })}</strong> {t('findings.text')}
      </p>
    </Note>
  )
}

/** Search also finds files that the index leaves out, and a chosen file's entry may be removed. */
function Outside({ path, onOpen }: { path: string; onOpen: () => void }) {
  const isFile = !isTable(path) && !path.endsWith('/')
  return (
    <Note actions={isFile && <Button onClick={onOpen}>{t('open')}</Button>}>
      <p>{t('related.outside', { path })}</p>
    </Note>
  )
}
