import { useLayoutEffect, useMemo, useRef, useState, type MouseEvent } from 'react'
import { bytes, dotted } from '../i18n/format'
import type { Box } from '../ui/tile'
import { grey, type Palette } from './colours'
import { layOut, tileAt, titleHeight, type Tile } from './layout'
import { t } from './texts'
import type { Place } from './tree'

type Props = {
  folder: Place
  palette: Palette
  /** What the filter lets through. */
  shown: Set<Place>
  chosen: Place | undefined
  related: Set<string>
  onChoose: (place: Place) => void
}

/** The map. All tiles of one colour are a single shape, so that thousands draw as fast as ten. */
export function TileMap({ folder, palette, shown, chosen, related, onChoose }: Props) {
  const [frame, box] = useBox()
  const tiles = useMemo(() => (box ? layOut(folder, box) : []), [folder, box])
  const shapes = useMemo(() => shapesOf(tiles, palette, shown), [tiles, palette, shown])
  const labels = useMemo(() => tiles.filter((tile) => tile.titled || (fitsAName(tile) && shown.has(tile.place))).map(label), [tiles, shown])
  const [pointedAt, setPointedAt] = useState<Place>()
  const under = (event: MouseEvent) => {
    const { left, top } = event.currentTarget.getBoundingClientRect()
    return tileAt(tiles, event.clientX - left, event.clientY - top)?.place
  }
  const choose = (event: MouseEvent) => {
    const place = under(event)
    if (place) onChoose(place)
  }
  const pointed = tiles.find(({ place }) => place === pointedAt)
  const from = tiles.find(({ place }) => place === chosen)
  const ends = from ? tiles.filter(({ place }) => related.has(place.path)) : []
  return (
    <>
      {/* The tree beside it does all this for the keyboard and for screen readers. */}
      <div
        ref={frame}
        className="atlas-map"
        aria-hidden
        onClick={choose}
        onMouseMove={(event) => setPointedAt(under(event))}
        onMouseLeave={() => setPointedAt(undefined)}
      >
        <svg>{shapes}</svg>
        {labels}
        <svg>
          {pointed && <path className="pointed" d={outline(pointed)} />}
          {from && (
            <>
              <path className="related" d={ends.map((end) => outline(end) + curve(from, end)).join('')} />
              <path className="chosen" d={outline(from)} />
            </>
          )}
        </svg>
      </div>
      <p className="quiet small clip">{pointed ? captionOf(pointed.place) : t('map.help')}</p>
    </>
  )
}

function useBox() {
  const frame = useRef<HTMLDivElement>(null)
  const [size, setSize] = useState({ width: 0, height: 0 })
  useLayoutEffect(() => {
    const element = frame.current!
    const measure = () => setSize({ width: element.clientWidth, height: element.clientHeight })
    measure()
    const observer = new ResizeObserver(measure)
    observer.observe(element)
    return () => observer.disconnect()
  }, [])
  const { width, height } = size
  const box = useMemo(() => (width > 0 ? { x: 0, y: 0, width, height } : undefined), [width, height])
  return [frame, box] as const
}

function shapesOf(tiles: Tile[], palette: Palette, shown: Set<Place>) {
  const folders = tiles.filter((tile) => tile.titled)
  const byColour = new Map<string, string>()
  for (const tile of tiles) {
    if (tile.place.children) continue
    const colour = shown.has(tile.place) ? palette.colourOf(tile.place) : grey
    byColour.set(colour, (byColour.get(colour) ?? '') + outline(tile))
  }
  return (
    <>
      {folders.map(({ place, x, y, width, height }) => (
        <rect key={place.path} className="folder" x={x} y={y} width={width} height={height} rx={4} />
      ))}
      {[...byColour].map(([colour, shape]) => (
        <path key={colour} d={shape} style={{ fill: colour }} />
      ))}
    </>
  )
}

const fitsAName = ({ place, width, height }: Tile) => !place.children && width > 46 && height > titleHeight

const label = ({ place, x, y, width }: Tile) => (
  <span key={place.path} className={place.children ? 'clip title' : 'clip'} style={{ left: x, top: y, width }}>
    {place.name}
  </span>
)

const rounded = (length: number) => Math.round(length * 10) / 10

const outline = ({ x, y, width, height }: Box) =>
  `M${rounded(x)} ${rounded(y)}h${rounded(width)}v${rounded(height)}h${-rounded(width)}z`

/** A line between two tiles' middles, bent so that lines in one direction do not lie on each other. */
function curve(from: Box, to: Box) {
  const [x1, y1] = [from.x + from.width / 2, from.y + from.height / 2]
  const [x2, y2] = [to.x + to.width / 2, to.y + to.height / 2]
  return `M${x1} ${y1}Q${(x1 + x2) / 2 + (y2 - y1) / 6} ${(y1 + y2) / 2 - (x2 - x1) / 6} ${x2} ${y2}`
}

function captionOf({ path, children, count, size, entry }: Place) {
  const about = children ? t('folder.count', { count }) : entry?.purpose
  return dotted([path, size > 0 && bytes(size), about])
}
