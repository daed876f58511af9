import { Breadcrumb, BreadcrumbButton, BreadcrumbDivider, BreadcrumbItem, Select } from '@fluentui/react-components'
import { Fragment } from 'react'
import { colourings, type Colouring, type Key } from './colours'
import type { Filter } from './filter'
import { t } from './texts'
import { trailTo, type Place } from './tree'

type HeadProps = { folder: Place; colouring: Colouring; onChoose: (place: Place) => void; onColour: (by: Colouring) => void }

/** Above the map: the way back to the top, and what the colours stand for. */
export function MapHead({ folder, colouring, onChoose, onColour }: HeadProps) {
  return (
    <div className="row">
      <Breadcrumb className="grow" size="small" aria-label={t('map.folder')}>
        {trailTo(folder).map((place) => (
          <Fragment key={place.path}>
            {place.parent && <BreadcrumbDivider />}
            <BreadcrumbItem>
              <BreadcrumbButton current={place === folder} onClick={() => onChoose(place)}>
                {place.name || t('top')}
              </BreadcrumbButton>
            </BreadcrumbItem>
          </Fragment>
        ))}
      </Breadcrumb>
      <Select size="small" aria-label={t('colour')} value={colouring} onChange={(_, data) => onColour(data.value as Colouring)}>
        {colourings.map((by) => (
          <option key={by} value={by}>
            {t(`colour.${by}`)}
          </option>
        ))}
      </Select>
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
