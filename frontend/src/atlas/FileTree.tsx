import { ChevronDownRegular, ChevronRightRegular, FlagFilled } from '@fluentui/react-icons'
import { useVirtualizer } from '@tanstack/react-virtual'
import { useEffect, useId, useMemo, useRef, useState, type KeyboardEvent } from 'react'
import { number } from '../i18n/format'
import type { Palette } from './colours'
import { deservesALook, freshnessOf, type Standings } from './filter'
import { t } from './texts'
import { trailTo, type Place } from './tree'

const rowHeight = 28
const rowsInAPage = 12

type Props = {
  top: Place
  shown: Set<Place>
  /** While a filter is on, folders are open until the person closes them. */
  filtering: boolean
  chosen: Place | undefined
  palette: Palette
  standings: Standings
  onChoose: (place: Place) => void
  /** Enter or a double click on a file. */
  onOpen: (file: Place) => void
}

type Row = { place: Place; level: number; position: number; siblings: number; open: boolean }

function rowsOf(top: Place, shown: Set<Place>, isOpen: (folder: Place) => boolean) {
  const rows: Row[] = []
  const add = (places: Place[], level: number) =>
    places.forEach((place, index) => {
      const open = place.children !== undefined && isOpen(place)
      rows.push({ place, level, position: index + 1, siblings: places.length, open })
      if (open) add(place.children!.filter((child) => shown.has(child)), level + 1)
    })
  add([top], 1)
  return rows
}

/** The tree, of which only the rows in sight are drawn. It keeps the focus itself, and the keys move the choice. */
export function FileTree({ top, shown, filtering, chosen, palette, standings, onChoose, onOpen }: Props) {
  const [opened, setOpened] = useState(new Map<string, boolean>())
  const setOpen = (folders: Place[], open: boolean) =>
    setOpened((before) => new Map([...before, ...folders.map(({ path }) => [path, open] as const)]))

  // A new filter must not find its matches in closed folders, nor a new choice lie in one.
  const [seen, setSeen] = useState<{ filtering: boolean; path?: string }>({ filtering })
  if (seen.filtering !== filtering || seen.path !== chosen?.path) {
    if (seen.filtering !== filtering) setOpened(new Map())
    if (chosen?.parent) setOpen(trailTo(chosen.parent), true)
    setSeen({ filtering, path: chosen?.path })
  }

  const rows = useMemo(
    () => rowsOf(top, shown, (folder) => folder === top || (opened.get(folder.path) ?? filtering)),
    [top, shown, opened, filtering],
  )
  const current = rows.findIndex(({ place }) => place === chosen)
  const scroller = useRef<HTMLDivElement>(null)
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  })
  useEffect(() => list.scrollToIndex(Math.max(current, 0)), [list, current])

  const onKeyDown = (event: KeyboardEvent) => {
    const { place, open } = rows[current] ?? rows[0]!
    const moveTo = (index: number) => onChoose(rows[Math.max(0, Math.min(index, rows.length - 1))]!.place)
    const keys: Record<string, () => void> = {
      ArrowDown: () => moveTo(current + 1),
      ArrowUp: () => moveTo(current - 1),
      PageDown: () => moveTo(current + rowsInAPage),
      PageUp: () => moveTo(current - rowsInAPage),
      Home: () => moveTo(0),
      End: () => moveTo(rows.length),
      ArrowRight: () => (open ? moveTo(current + 1) : setOpen([place], true)),
      ArrowLeft: () => (open ? setOpen([place], false) : onChoose(place.parent ?? top)),
      Enter: () => (place.children ? setOpen([place], !open) : onOpen(place)),
    }
    const act = keys[event.key]
    if (!act || event.altKey) return
    event.preventDefault()
    act()
  }
  const onClick = ({ place, open }: Row) => {
    if (place.children) setOpen([place], !open)
    onChoose(place)
  }

  const id = useId()
  const inSight = list.getVirtualItems()
  return (
    <div
      ref={scroller}
      className="atlas-tree"
      role="tree"
      aria-label={t('tree')}
      aria-activedescendant={inSight.some(({ index }) => index === current) ? `${id}${current}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: list.getTotalSize() }}>
        {inSight.map(({ index, start }) => {
          const row = rows[index]!
          const { place, level, open } = row
          return (
            // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- the tree takes the keys
            <div
              key={place.path}
              id={`${id}${index}`}
              role="treeitem"
              aria-level={level}
              aria-posinset={row.position}
              aria-setsize={row.siblings}
              aria-expanded={place.children && open}
              aria-selected={index === current}
              title={place.path}
              style={{ transform: `translateY(${start}px)`, paddingLeft: 6 + 12 * Math.max(level - 2, 0) }}
              onClick={() => onClick(row)}
              onDoubleClick={() => place.children || onOpen(place)}
            >
              {place.children ? <Folder place={place} open={open} /> : <File place={place} palette={palette} standings={standings} />}
            </div>
          )
        })}
      </div>
    </div>
  )
}

function Folder({ place, open }: { place: Place; open: boolean }) {
  const chevron = open ? <ChevronDownRegular /> : <ChevronRightRegular />
  return (
    <>
      {place.parent && chevron}
      <span className="grow clip">{place.name || t('top')}</span>
      <span className="quiet small">{number(place.count)}</span>
    </>
  )
}

function File({ place, palette, standings }: { place: Place; palette: Palette; standings: Standings }) {
  const state = freshnessOf(place, standings)
  return (
    <>
      <i className="swatch" style={{ background: palette.colourOf(place) }} />
      <span className="grow clip">{place.name}</span>
      {deservesALook(place, standings) && <FlagFilled className="toned review" aria-label={t('state.findings')} />}
      {state !== 'fresh' && state !== 'unknown' && <span className="quiet small">{t(`state.${state}`)}</span>}
    </>
  )
}
