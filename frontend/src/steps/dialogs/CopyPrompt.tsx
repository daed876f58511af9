import { useRead } from '../../api/hooks'
import { shared } from '../../i18n/backend'
import { Loaded } from '../../ui/feedback'
import { Modal } from '../../ui/Modal'
import { CopyAndOpen } from '../CopyAndOpen'
import type { StepProps } from '../opened'
import { t } from '../texts'

export function CopyPrompt({ project, onClose }: StepProps) {
  const detail = useRead('project.detail', { project: project.slug })
  return (
    <Modal
      title={shared('action.copy_prompt')}
      actions={detail.data && <CopyAndOpen prompt={detail.data.prompt} />}
      onClose={onClose}
    >
      <p>{t('prompt.text')}</p>
      <Loaded reading={detail}>{({ prompt }) => <pre>{prompt}</pre>}</Loaded>
    </Modal>
  )
}
