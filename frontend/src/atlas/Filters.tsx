import { Button, Select } from '@fluentui/react-components'
import { useMemo } from 'react'
import { Filter as TextFilter } from '../ui/controls'
import { axes, isFiltering, noFilter, states, tagCounts, type Filter } from './filter'
import { t } from './texts'
import type { Place } from './tree'

type Props = { files: Place[]; matching: number; filter: Filter; onChange: (filter: Filter) => void }

export function Filters({ files, matching, filter, onChange }: Props) {
  const tags = useMemo(
    () => axes.map((axis) => ({ axis, counts: tagCounts(files, axis) })).filter(({ counts }) => counts.length > 0),
    [files],
  )
  return (
    <div className="row atlas-filters">
      <TextFilter label={t('filter.text')} value={filter.text} onChange={(text) => onChange({ ...filter, text })} />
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
      <Select
        aria-label={t('filter.state')}
        value={filter.state}
        onChange={(_, data) => onChange({ ...filter, state: data.value as Filter['state'] })}
      >
        <option value="">{t('filter.any_state')}</option>
        {[...states, 'findings' as const].map((state) => (
          <option key={state} value={state}>
            {t(`state.${state}`)}
          </option>
        ))}
      </Select>
      <output className="quiet small">{isFiltering(filter) && t('filter.matching', { matching, count: files.length })}</output>
      {isFiltering(filter) && (
        <Button size="small" appearance="subtle" onClick={() => onChange(noFilter)}>
          {t('filter.clear')}
        </Button>
      )}
    </div>
  )
}
