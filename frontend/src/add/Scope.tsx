import { Button, Checkbox } from '@fluentui/react-components'
import { ChevronDownRegular, ChevronRightRegular } from '@fluentui/react-icons'
import { useState } from 'react'
import type { EnginePreview, ScopeFolder } from '../api/types.gen'
import { translator } from '../i18n/translate'
import { toggled } from '../ui/controls'
import { PathList } from '../ui/FileList'
import { More } from '../ui/layout'
import { LongList } from '../ui/LongList'
import { amend, type Choice } from './chosen'
import { afterTick, chainFrom, folderRows } from './folderTree'
import texts from './texts.json'

const t = translator(texts)
const indent = 20

type Props = { plan: EnginePreview; choice: Choice }

/** The repository's folders, each with a tick that keeps it in the new index. */
export function Folders({ plan, choice }: Props) {
  const [unfolded, setUnfolded] = useState<string[]>([])
  const folders = plan.folders ?? []
  const exclude = choice.exclude ?? plan.exclude ?? []
  if (folders.length === 0) return null

  const fold = (path: string) => setUnfolded(unfolded.filter((other) => other !== path))
  const unfold = (path: string) => setUnfolded([...unfolded, ...chainFrom(folders, path)])
  return (
    <More title={t('folders')} open={plan.over_budget}>
      <p className="quiet small">{t('folders.text')}</p>
      <LongList label={t('folders')} items={folderRows(folders, unfolded, exclude)}>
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
                disabled={row.locked}
                checked={row.ticked}
                onChange={() => amend(choice.path, { exclude: afterTick(exclude, row) })}
              />
              <span className="quiet small">{contents(row)}</span>
            </>
          )
        }}
      </LongList>
    </More>
  )
}

function contents({ files, unsent }: ScopeFolder) {
  const described = files > 0 && t('folder_files', { count: files })
  const others = unsent > 0 && t('folder_unsent', { count: unsent })
  return [described, others].filter(Boolean).join(' · ')
}

/** Lock, minified and generated files, which are out of a new index until they are ticked. */
export function GeneratedFiles({ plan, choice }: Props) {
  const files = plan.generated ?? []
  if (files.length === 0) return null

  const paths = files.map(({ path }) => path)
  const include = choice.include ?? files.filter((file) => file.included).map(({ path }) => path)
  const leftOut = paths.filter((path) => !include.includes(path)).length
  return (
    <More title={leftOut > 0 ? t('generated', { count: leftOut }) : t('generated.kept')}>
      <div className="row">
        <p className="quiet small grow">{t('generated.text')}</p>
        <Button size="small" onClick={() => amend(choice.path, { include: leftOut > 0 ? paths : [] })}>
          {t(leftOut > 0 ? 'tick_all' : 'untick_all')}
        </Button>
      </div>
      <LongList label={t('generated.list')} items={paths}>
        {(path) => (
          <Checkbox
            className="grow tick"
            label={path}
            title={path}
            checked={include.includes(path)}
            onChange={() => amend(choice.path, { include: toggled(include, path) })}
          />
        )}
      </LongList>
    </More>
  )
}

export function SecretFiles({ paths }: { paths: string[] }) {
  if (paths.length === 0) return null
  const title = t('secret', { count: paths.length })
  return (
    <More title={title}>
      <PathList label={title} paths={paths} />
    </More>
  )
}
