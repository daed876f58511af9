import { Checkbox } from '@fluentui/react-components'
import { useState } from 'react'
import { useAction, useRead } from '../../api/hooks'
import { go } from '../../shell/route'
import { Confirm } from '../../ui/Modal'
import type { StepProps } from '../opened'
import { t } from '../texts'

export function Detach({ project, onClose }: StepProps) {
  const detail = useRead('project.detail', { project: project.slug }, { costly: true })
  const detach = useAction('project.detach', project.slug)
  const [undo, setUndo] = useState(false)
  const confirm = async () => {
    const answer = await detach.run({ project: project.slug, undo_setup: undo })
    if (answer) go('/')
    return answer
  }
  return (
    <Confirm
      title={t('detach.title', { name: project.name })}
      label={t('detach.confirm')}
      action={detach}
      onClose={onClose}
      onConfirm={confirm}
    >
      <p>{t('detach.text')}</p>
      {detail.data?.can_undo_setup && <Checkbox label={t('detach.undo')} checked={undo} onChange={() => setUndo(!undo)} />}
    </Confirm>
  )
}
