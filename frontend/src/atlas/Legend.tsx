import { DropDown, labelled } from '../ui/controls'
import { Trail } from '../ui/Trail'
import { colourings, type Colouring, type Key } from './colours'
import type { Filter } from './filter'
import { t } from './texts'
import { trailTo, type Place } from './tree'

type HeadProps = { folder: Place; colouring: Colouring; onChoose: (place: Place) => void; onColour: (by: Colouring) => void }

/** Above the map: the way back to the top, and what the colours stand for. */
export function MapHead({ folder, colouring, onChoose, onColour }: HeadProps) {
  const trail = trailTo(folder)
  const names = trail.map(({ name }) => name || t('top'))
  const options = labelled(colourings, (by) => t(`colour.${by}`))
  return (
    <div className="row">
      <Trail size="small" label={t('map.folder')} names={names} onChoose={(depth) => onChoose(trail[depth]!)} />
      <DropDown size="small" aria-label={t('colour')} options={options} value={colouring} onChange={onColour} />
    </div>
  )
}

/** Each key is also a filter, which a second click takes off. */
export function Legend({ keys, filter, onFilter }: { keys: Key[]; filter: Filter; onFilter: (change: Partial<Filter>) => void }) {
  return (
    <div className="atlas-legend">
      {keys.map(({ label, colour, only }) => {
        const isOn = only.tag ? only.tag === filter.tag : only.state === filter.state
        const off = only.tag ? { tag: '' } : { state: '' as const }
        return (
          <button key={label} aria-pressed={isOn} onClick={() => onFilter(isOn ? off : only)}>
            <i className="swatch" style={{ background: colour }} />
            {label}
          </button>
        )
      })}
    </div>
  )
}
