import { Button } from '@fluentui/react-components'
import { useAction, useRead } from '../../api/hooks'
import { shared } from '../../i18n/backend'
import { translator } from '../../i18n/translate'
import { Loaded, Note } from '../../ui/feedback'
import { FileList } from '../../ui/FileList'
import { Confirm } from '../../ui/Modal'
import { openedStep, type StepProps } from '../opened'
import texts from '../texts.json'

const t = translator(texts)

export function ReviewScope({ project: { slug: project }, onClose }: StepProps) {
  const edit = useRead('index.scope_edit', { project }, { costly: true })
  const apply = useAction('index.apply_scope', project)
  const takeBack = (
    <Button disabledFocusable={apply.pending} onClick={() => openedStep.set({ slug: project, step: 'restore_index' })}>
      {t('scope.undo')}
    </Button>
  )
  return (
    <Confirm
      title={shared('action.review_scope')}
      label={t('scope.confirm')}
      action={apply}
      actions={takeBack}
      onClose={onClose}
      onConfirm={edit.data && (() => apply.run({ project }))}
    >
      <Loaded reading={edit}>
        {({ enters, leaves, needs_approval }) => (
          <>
            <p>{t('scope.text', { enters: enters?.length ?? 0, leaves: leaves?.length ?? 0 })}</p>
            <FileList
              label={t('files')}
              files={[
                ...(enters ?? []).map((path) => ({ path, kind: 'added' as const })),
                ...(leaves ?? []).map((path) => ({ path, kind: 'removed' as const })),
              ]}
            />
            {needs_approval && <Note>{t('scope.approval')}</Note>}
          </>
        )}
      </Loaded>
    </Confirm>
  )
}
