import { Button, Checkbox } from '@fluentui/react-components'
import { ChevronDownRegular, ChevronRightRegular } from '@fluentui/react-icons'
import { useState, type ReactNode } from 'react'
import type { ScopeFolder } from '../api/types.gen'
import { dotted } from '../i18n/format'
import { LongList } from '../ui/LongList'
import './add.css'
import { afterTick, chainFrom, folderRows, type FolderRow } from './folderTree'
import { t } from './texts'

const indent = 20

type Props = {
  label: string
  folders: ScopeFolder[]
  exclude: string[]
  onChange: (exclude: string[]) => void
  /** Folders whose tick cannot be changed. */
  fixed?: string[]
  /** More controls for a row. */
  beside?: (row: FolderRow) => ReactNode
}

/** A tree of folders, each with a tick that keeps it in the index. */
export function FolderTicks({ label, folders, exclude, onChange, fixed = [], beside }: Props) {
  const [unfolded, setUnfolded] = useState<string[]>([])
  const fold = (path: string) => setUnfolded(unfolded.filter((other) => other !== path))
  const unfold = (path: string) => setUnfolded([...unfolded, ...chainFrom(folders, path)])
  return (
    <LongList label={label} items={folderRows(folders, unfolded, exclude)}>
      {(row) => {
        const open = unfolded.includes(row.path)
        return (
          <>
            <span className="fold" style={{ marginLeft: row.depth * indent }}>
              {row.hasChildren && (
                <Button
                  size="small"
                  appearance="subtle"
                  icon={open ? <ChevronDownRegular /> : <ChevronRightRegular />}
                  aria-label={t('folder_inside', { path: row.path })}
                  aria-expanded={open}
                  onClick={() => (open ? fold(row.path) : unfold(row.path))}
                />
              )}
            </span>
            <Checkbox
              className="grow tick"
              label={row.name}
              aria-label={row.path}
              disabled={row.locked || fixed.includes(row.path)}
              checked={row.ticked}
              onChange={() => onChange(afterTick(exclude, row))}
            />
            {beside?.(row)}
            <span className="quiet small">{contents(row)}</span>
          </>
        )
      }}
    </LongList>
  )
}

function contents({ files, unsent }: ScopeFolder) {
  const described = files > 0 && t('folder_files', { count: files })
  const others = unsent > 0 && t('folder_unsent', { count: unsent })
  return dotted([described, others])
}
