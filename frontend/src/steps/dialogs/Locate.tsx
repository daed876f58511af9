import { useState } from 'react'
import { useAction } from '../../api/hooks'
import { useDroppedPaths } from '../../api/native'
import { shared } from '../../i18n/backend'
import { translator } from '../../i18n/translate'
import { FolderPicker } from '../../ui/controls'
import { Confirm } from '../../ui/Modal'
import type { StepProps } from '../opened'
import texts from '../texts.json'

const t = translator(texts)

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
