import type { ProjectChangeKind, ProjectFileChange, StoreDrift } from '../api/types.gen'
import { bytes } from '../i18n/format'
import { translator } from '../i18n/translate'
import { LongList } from './LongList'
import texts from './texts.json'

const t = translator(texts)

export const kinds = ['added', 'changed', 'removed'] as const
export const kindTones = { added: 'good', changed: 'drift', removed: 'bad' }
export const kindLabel = (kind: ProjectChangeKind) => t(`kind.${kind}`)

export const filesOf = (drift: StoreDrift) => kinds.flatMap((kind) => (drift[kind] ?? []).map((path) => ({ path, kind })))

export function FileList({ label, files, rows }: { label: string; files: ProjectFileChange[]; rows?: number }) {
  if (files.length === 0) return null
  return (
    <LongList label={label} items={files} rows={rows}>
      {({ path, kind, old_size, new_size }) => (
        <>
          <span className={`pill ${kindTones[kind]}`}>{kindLabel(kind)}</span>
          <span className="grow clip" title={path}>{path}</span>
          <span className="quiet small">{[old_size, new_size].filter((size) => size !== undefined).map(bytes).join(' → ')}</span>
        </>
      )}
    </LongList>
  )
}
