import { Button } from '@fluentui/react-components'
import { useAction, useRead } from '../../api/hooks'
import { shared } from '../../i18n/backend'
import { Moved } from '../../scope/Effects'
import { Rules } from '../../scope/Rules'
import { t as ofScope } from '../../scope/texts'
import { Fault, Loaded, Note } from '../../ui/feedback'
import { Confirm } from '../../ui/Modal'
import { openedStep, type StepProps } from '../opened'
import { t } from '../texts'

export function ReviewScope({ project: { slug: project }, onClose }: StepProps) {
  const edit = useRead('index.scope_edit', { project }, { costly: true })
  const apply = useAction('index.apply_scope', project)
  const takeBack = (
    <Button disabledFocusable={apply.pending} onClick={() => openedStep.set({ slug: project, step: 'restore_index' })}>
      {t('scope.undo')}
    </Button>
  )
  const problem = edit.data?.problem
  // aoci does not wait for a review of tests that the same edit does away with.
  const endsReviews = problem?.code === 'scope_tests_pending'
  const canApply = edit.data && (!problem || endsReviews)
  return (
    <Confirm
      title={shared('action.review_scope')}
      label={endsReviews ? ofScope('apply_no_review') : t('scope.confirm')}
      action={apply}
      actions={takeBack}
      onClose={onClose}
      onConfirm={canApply && (() => apply.run({ project, tests_need_no_review: endsReviews }))}
    >
      <Loaded reading={edit}>
        {({ enters, leaves, added, removed, needs_approval }) => (
          <>
            <p>{t('scope.text', { enters: enters?.length ?? 0, leaves: leaves?.length ?? 0 })}</p>
            <Rules added={added ?? []} removed={removed ?? []} />
            <Moved enters={enters} leaves={leaves} />
            <Fault fault={problem} tone="drift" />
            {needs_approval && <Note>{t('scope.approval')}</Note>}
          </>
        )}
      </Loaded>
    </Confirm>
  )
}
