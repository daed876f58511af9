import { Button } from '@fluentui/react-components'
import { useAction, useRead } from '../api/hooks'
import type { Project } from '../api/view'
import { openedStep } from '../steps/opened'
import { Activity, Note } from '../ui/feedback'
import { t } from './texts'

/** What is left to do in Git: finish the merge in which the indexes were combined, or save the index. */
export function InGit({ project }: { project: Project }) {
  const { slug, run_id, uncommitted, unsaved } = project
  const { data: standing } = useRead('index.in_git', { project: slug }, { stamp: [run_id, uncommitted] })
  const undo = useAction('index.undo_combine', slug)
  const undoButton = (
    <Button disabledFocusable={undo.pending} onClick={() => undo.run({ project: slug })}>
      {t('combined.undo')}
    </Button>
  )
  return (
    <>
      {standing?.combined && <Note actions={undoButton}>{t(standing.merging ? 'combined.finish' : 'combined')}</Note>}
      <Activity of={undo} />
      {unsaved && !standing?.merging && (
        <Note actions={<Button onClick={() => openedStep.set({ slug, step: 'save_to_git' })}>{t('save_to_git')}</Button>}>
          {t('uncommitted')}
        </Note>
      )}
    </>
  )
}
