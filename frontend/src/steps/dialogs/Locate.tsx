import { useState } from 'react'
import { useAction } from '../../api/hooks'
import { useDroppedPaths } from '../../api/native'
import { shared } from '../../i18n/backend'
import { FolderPicker } from '../../ui/controls'
import { Confirm } from '../../ui/Modal'
import type { StepProps } from '../opened'
import { t } from '../texts'

export function Locate({ project, onClose }: StepProps) {
  const locate = useAction('project.locate', project.slug)
  const [[path], setPaths] = useState<string[]>([])
  useDroppedPaths(setPaths)
  return (
    <Confirm
      title={shared('action.locate_folder')}
      label={t('locate.confirm')}
      action={locate}
      onClose={onClose}
      onConfirm={!!path && (() => locate.run({ project: project.slug, path }))}
    >
      <p>{t('locate.text', { path: project.root })}</p>
      <div>
        <FolderPicker label={t('locate.pick')} onPick={setPaths} />
      </div>
      {path && <pre>{path}</pre>}
    </Confirm>
  )
}
