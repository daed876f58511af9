import { Button, Checkbox } from '@fluentui/react-components'
import type { EnginePreview } from '../api/types.gen'
import { toggled } from '../ui/controls'
import { PathList } from '../ui/FileList'
import { More } from '../ui/layout'
import { LongList } from '../ui/LongList'
import { amend, type Choice } from './chosen'
import { FolderTicks } from './FolderTicks'
import { t } from './texts'

type Props = { plan: EnginePreview; choice: Choice }

/** The repository's folders, each with a tick that keeps it in the new index. */
export function Folders({ plan, choice }: Props) {
  const folders = plan.folders ?? []
  if (folders.length === 0) return null
  return (
    <More title={t('folders')} open={plan.over_budget}>
      <p className="quiet small">{t('folders.text')}</p>
      <FolderTicks
        label={t('folders')}
        folders={folders}
        exclude={choice.exclude ?? plan.exclude ?? []}
        onChange={(exclude) => amend(choice.path, { exclude })}
      />
    </More>
  )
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
