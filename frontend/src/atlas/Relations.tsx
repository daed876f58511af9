import { Link } from '@fluentui/react-components'
import { DocumentRegular, TableRegular } from '@fluentui/react-icons'
import { useState } from 'react'
import { baseName } from '../i18n/format'
import { t } from './texts'
import { isTable, type Place, type Tree } from './tree'

const mostAtFirst = 8
const rowHeight = 32

type Props = { file: Place; tree: Tree; gone: string[]; onChoose: (place: Place) => void }

/** A small graph: what names the file on the left, and what it names on the right. */
export function Relations({ file, tree, gone, onChoose }: Props) {
  const [limit, setLimit] = useState(mostAtFirst)
  const naming = tree.namedBy.get(file.path) ?? []
  const named = file.entry?.related ?? []
  const longest = Math.max(naming.length, named.length)
  if (longest === 0) return <p className="quiet">{t('related.none')}</p>

  const side = (paths: string[], label: string) => (
    <ul aria-label={label}>
      {paths.slice(0, limit).map((path) => (
        <li key={path}>
          <Node path={path} place={tree.byPath.get(path)} isGone={gone.includes(path)} onChoose={onChoose} />
        </li>
      ))}
    </ul>
  )
  const height = Math.min(longest, limit) * rowHeight
  return (
    <>
      <div className="atlas-graph">
        <p className="quiet small">{t('related.naming', { count: naming.length })}</p>
        <p className="quiet small">{t('related.named', { count: named.length })}</p>
        {side(naming, t('related.naming', { count: naming.length }))}
        <Edges count={Math.min(naming.length, limit)} height={height} inward />
        <strong className="node own clip">{file.name}</strong>
        <Edges count={Math.min(named.length, limit)} height={height} />
        {side(named, t('related.named', { count: named.length }))}
      </div>
      {longest > limit && <Link onClick={() => setLimit(longest)}>{t('show_all')}</Link>}
    </>
  )
}

type NodeProps = { path: string; place: Place | undefined; isGone: boolean; onChoose: (place: Place) => void }

function Node({ path, place, isGone, onChoose }: NodeProps) {
  const Name = isGone ? 's' : 'span'
  if (!place) {
    return (
      <span className="node absent" title={t(isGone ? 'related.gone' : 'related.outside', { path })}>
        <Name className="clip">{path}</Name>
      </span>
    )
  }
  return (
    <button className="node" title={[path, place.entry?.purpose].join('\n')} aria-label={path} onClick={() => onChoose(place)}>
      {isTable(path) ? <TableRegular /> : <DocumentRegular />}
      <Name className="clip">{baseName(path)}</Name>
    </button>
  )
}

/** Curves between the middle of one edge and the rows on the other. */
function Edges({ count, height, inward }: { count: number; height: number; inward?: boolean }) {
  const middle = height / 2
  const curves = Array.from({ length: count }, (_, index) => {
    const row = middle + (index - (count - 1) / 2) * rowHeight
    const [from, to] = inward ? [row, middle] : [middle, row]
    return `M0 ${from}C16 ${from} 12 ${to} 27 ${to}m-4 -3l4 3l-4 3`
  })
  return (
    <svg width={28} height={height} aria-hidden>
      <path d={curves.join('')} />
    </svg>
  )
}
