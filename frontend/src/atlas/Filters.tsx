import { Button, Select } from '@fluentui/react-components'
import { useMemo } from 'react'
import { DropDown, FilterBox, labelled } from '../ui/controls'
import { axes, isFiltering, noFilter, states, tagCounts, type Filter } from './filter'
import { t } from './texts'
import type { Place } from './tree'

const filterStates = [...states, 'findings' as const]

type Props = { files: Place[]; matching: number; filter: Filter; onChange: (filter: Filter) => void }

export function Filters({ files, matching, filter, onChange }: Props) {
  const tags = useMemo(
    () => axes.map((axis) => ({ axis, counts: tagCounts(files, axis) })).filter(({ counts }) => counts.length > 0),
    [files],
  )
  return (
    <div className="row atlas-filters">
      <FilterBox label={t('filter.text')} value={filter.text} onChange={(text) => onChange({ ...filter, text })} />
      <Select aria-label={t('filter.tag')} value={filter.tag} onChange={(_, data) => onChange({ ...filter, tag: data.value })}>
        <option value="">{t('filter.any_tag')}</option>
        {tags.map(({ axis, counts }) => (
          <optgroup key={axis} label={t(`tag.${axis}`)}>
            {counts.map(([words, count]) => (
              <option key={words} value={`${axis}:${words}`}>
                {t('filter.option', { words, count })}
              </option>
            ))}
          </optgroup>
        ))}
      </Select>
      <DropDown
        aria-label={t('filter.state')}
        options={{ '': t('filter.any_state'), ...labelled(filterStates, (state) => t(`state.${state}`)) }}
        value={filter.state}
        onChange={(state) => onChange({ ...filter, state })}
      />
      <output className="quiet small">{isFiltering(filter) && t('filter.matching', { matching, count: files.length })}</output>
      {isFiltering(filter) && (
        <Button size="small" appearance="subtle" onClick={() => onChange(noFilter)}>
          {t('filter.clear')}
        </Button>
      )}
    </div>
  )
}
