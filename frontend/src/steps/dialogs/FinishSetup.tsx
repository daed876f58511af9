import { useAction } from '../../api/hooks'
import { shared } from '../../i18n/backend'
import { Confirm } from '../../ui/Modal'
import type { StepProps } from '../opened'
import { t } from '../texts'

export function FinishSetup({ project, onClose }: StepProps) {
  const attach = useAction('project.attach', project.root)
  return (
    <Confirm
      title={shared('action.finish_setup')}
      action={attach}
      onClose={onClose}
      onConfirm={() => attach.run({ path: project.root })}
    >
      <p>{t('finish.text', { name: project.name })}</p>
    </Confirm>
  )
}
