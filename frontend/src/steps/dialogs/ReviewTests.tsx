import { Button } from '@fluentui/react-components'
import { useAction, useRead } from '../../api/hooks'
import { shared } from '../../i18n/backend'
import { t as ofScope } from '../../scope/texts'
import { Fault, Loaded } from '../../ui/feedback'
import { FileList } from '../../ui/FileList'
import { Confirm } from '../../ui/Modal'
import type { StepProps } from '../opened'
import { t } from '../texts'

export function ReviewTests({ project: { slug: project }, onClose }: StepProps) {
  const changes = useRead('project.changes', { project })
  const acknowledge = useAction('index.acknowledge_tests', project)
  const stage = useAction('index.stage_deleted_tests', project)
  const stopAsking = useAction('scope.change', project)
  const request = changes.data && { project, run_id: changes.data.run_id }
  const mustStage = acknowledge.fault?.code === 'tests_deletion_unstaged'
  const confirm = async (shown: { project: string; run_id: string }) => {
    if (mustStage && !(await stage.run(shown))) return undefined
    return acknowledge.run(shown)
  }
  const endReviews = async () => {
    if (await stopAsking.run({ project, tests_need_no_review: true })) onClose()
  }
  const running = [stage, stopAsking].find(({ pending }) => pending)
  const forGood = (
    <Button disabledFocusable={acknowledge.pending || !!running} onClick={endReviews}>
      {ofScope('stop_asking')}
    </Button>
  )
  return (
    <Confirm
      title={shared('action.review_tests')}
      label={mustStage ? ofScope('stage') : t('tests.confirm')}
      action={running ?? acknowledge}
      actions={forGood}
      onClose={onClose}
      onConfirm={request && (() => confirm(request))}
    >
      <p>{t('tests.text')}</p>
      <Loaded reading={changes}>{({ tests }) => <FileList label={t('files')} files={tests ?? []} />}</Loaded>
      <p className="quiet small">{ofScope('stop_asking.text')}</p>
      <Fault fault={stage.fault ?? stopAsking.fault} />
    </Confirm>
  )
}
