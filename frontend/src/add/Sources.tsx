import { Button, Checkbox } from '@fluentui/react-components'
import { FolderAddRegular } from '@fluentui/react-icons'
import { useRead } from '../api/hooks'
import { native } from '../api/native'
import { baseName } from '../i18n/format'
import { FolderPicker } from '../ui/controls'
import { Fault } from '../ui/feedback'
import { choose, chosen, standsFor, unchoose } from './chosen'
import { t } from './texts'

type Known = { path: string; name: string; adopt?: boolean }

/** The ways to name a folder: a dialog, a drop, or a tick beside one that DSH knows. */
export function Sources() {
  const { data: machine, fault, retry } = useRead('machine.survey', {})
  const canDrop = native.useValue()
  const imports = (machine?.importable ?? []).map(({ root, name, source }) => ({
    path: root,
    name,
    adopt: source === 'row' || undefined,
  }))
  const workspaces = (machine?.workspaces ?? [])
    .filter(({ path, attached }) => !attached && !imports.some((known) => known.path === path))
    .map(({ path, title }) => ({ path, name: title || baseName(path) }))
  return (
    <>
      <div className="row drop-zone picker">
        <FolderAddRegular />
        <p className="grow">{t(canDrop ? 'drop' : 'type')}</p>
        <FolderPicker label={t('pick')} onPick={choose} />
      </div>
      <Fault fault={fault} retry={retry} />
      <Ticks title={t('workspaces')} folders={workspaces} />
      <Ticks title={t('imports')} folders={imports} />
    </>
  )
}

function Ticks({ title, folders }: { title: string; folders: Known[] }) {
  const choices = chosen.useValue()
  if (folders.length === 0) return null
  const tick = ({ path, adopt }: Known) => choose([path], { adopt })
  return (
    <section className="card stack tight">
      <div className="row">
        <h2 className="grow">{title}</h2>
        {folders.length > 1 && (
          <Button size="small" appearance="subtle" onClick={() => folders.forEach(tick)}>
            {t('tick_all')}
          </Button>
        )}
      </div>
      <div className="ticks">
        {folders.map((folder) => (
          <Checkbox
            key={folder.path}
            checked={choices.some((choice) => standsFor(choice, folder.path))}
            onChange={(_, data) => (data.checked ? tick(folder) : unchoose(folder.path))}
            label={
              <>
                {folder.name} <span className="quiet small">{folder.path}</span>
              </>
            }
          />
        ))}
      </div>
    </section>
  )
}
