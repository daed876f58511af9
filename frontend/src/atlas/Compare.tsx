import type { AtlasPlainEntry } from '../api/types.gen'
import './atlas.css'
import { axes, wordsOn } from './filter'
import { t } from './texts'
import { differences, spaced } from './words'

const fields = ['purpose', 'offers', 'watch', 'related', 'tags'] as const

function textOf(field: (typeof fields)[number], entry: AtlasPlainEntry | undefined) {
  if (field === 'tags') return axes.flatMap((axis) => wordsOn(axis, entry)).join(' · ')
  if (field === 'offers') return spaced(entry?.offers)
  if (field === 'related') return entry?.related?.join(', ') ?? ''
  return entry?.[field] ?? ''
}

/** An old entry beside a new one, field by field, with the words that differ marked. Either may be missing. */
export function Compare({ before, after }: { before?: AtlasPlainEntry; after?: AtlasPlainEntry }) {
  const rows = fields
    .map((field) => ({ field, old: textOf(field, before), now: textOf(field, after) }))
    .filter(({ old, now }) => old || now)
  const hasBoth = before && after
  return (
    <table className="atlas-compare small">
      <colgroup>
        <col />
      </colgroup>
      {hasBoth && (
        <thead>
          <tr>
            <td aria-hidden />
            <th scope="col">{t('compare.old')}</th>
            <th scope="col">{t('compare.new')}</th>
          </tr>
        </thead>
      )}
      <tbody>
        {rows.map(({ field, old, now }) => (
          <tr key={field}>
            <th scope="row">{t(`field.${field}`)}</th>
            {before && <td>{after ? <Marked text={old} against={now} as="del" /> : old}</td>}
            {after && <td>{before ? <Marked text={now} against={old} as="ins" /> : now}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  )
}

function Marked({ text, against, as: Mark }: { text: string; against: string; as: 'ins' | 'del' }) {
  return differences(text, against).map((stretch, index) => (stretch.differs ? <Mark key={index}>{stretch.text}</Mark> : stretch.text))
}
