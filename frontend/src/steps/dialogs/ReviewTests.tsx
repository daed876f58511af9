import { useAction, useRead } from '../../api/hooks'
import { shared } from '../../i18n/backend'
import { translator } from '../../i18n/translate'
import { Loaded } from '../../ui/feedback'
import { FileList } from '../../ui/FileList'
import { Confirm } from '../../ui/Modal'
import type { StepProps } from '../opened'
import texts from '../texts.json'

const t = translator(texts)

export function ReviewTests({ project: { slug: project }, onClose }: StepProps) {
  const changes = useRead('project.changes', { project })
  const acknowledge = useAction('index.acknowledge_tests', project)
  const shown = changes.data
  return (
    <Confirm
      title={shared('action.review_tests')}
      label={t('tests.confirm')}
      action={acknowledge}
      onClose={onClose}
      onConfirm={shown && (() => acknowledge.run({ project, run_id: shown.run_id }))}
    >
      <p>{t('tests.text')}</p>
      <Loaded reading={changes}>{({ tests }) => <FileList label={t('files')} files={tests ?? []} />}</Loaded>
    </Confirm>
  )
}
