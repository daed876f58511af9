import { useAction } from '../../api/hooks'
import { translator } from '../../i18n/translate'
import { Confirm } from '../../ui/Modal'
import type { StepProps } from '../opened'
import texts from '../texts.json'

const t = translator(texts)

export function SaveToGit({ project: { slug: project }, onClose }: StepProps) {
  const save = useAction('index.save_to_git', project)
  return (
    <Confirm
      title={t('git.title')}
      label={t('git.confirm')}
      action={save}
      onClose={onClose}
      onConfirm={() => save.run({ project })}
    >
      <p>{t('git.text')}</p>
    </Confirm>
  )
}
