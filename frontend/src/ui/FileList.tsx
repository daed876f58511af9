import { Link } from '@fluentui/react-components'
import type { HistoryFileChange, StateDrift } from '../api/types.gen'
import { bytes } from '../i18n/format'
import { kindLabel, kinds, kindTones } from './kinds'
import { LongList } from './LongList'

export const filesOf = (drift: StateDrift) => kinds.flatMap((kind) => (drift[kind] ?? []).map((path) => ({ path, kind })))

type Props = { label: string; files: HistoryFileChange[]; rows?: number; onOpen?: (path: string) => void }

export function FileList({ label, files, rows, onOpen }: Props) {
  if (files.length === 0) return null
  return (
    <LongList label={label} items={files} rows={rows}>
      {({ path, kind, old_size, new_size }) => (
        <>
          <span className={`pill ${kindTones[kind]}`}>{kindLabel(kind)}</span>
          <span className="grow clip" title={path}>
            {onOpen ? <Link onClick={() => onOpen(path)}>{path}</Link> : path}
          </span>
          <span className="quiet small">
            {[old_size, new_size]
              .filter((size) => size !== undefined)
              .map(bytes)
              .join(' → ')}
          </span>
        </>
      )}
    </LongList>
  )
}

export function PathList({ label, paths, rows }: { label: string; paths: string[]; rows?: number }) {
  return (
    <LongList label={label} items={paths} rows={rows}>
      {(path) => (
        <span className="grow clip" title={path}>
          {path}
        </span>
      )}
    </LongList>
  )
}
