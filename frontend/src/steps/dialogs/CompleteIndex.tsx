import { useAction } from '../../api/hooks'
import { shared } from '../../i18n/backend'
import { Note } from '../../ui/feedback'
import { Confirm } from '../../ui/Modal'
import type { StepProps } from '../opened'
import { t } from '../texts'

/** For a sparse checkout that hides the index. */
export function ShowIndex({ project: { slug: project }, onClose }: StepProps) {
  const show = useAction('index.show', project)
  return (
    <Confirm title={shared('action.show_index')} action={show} onClose={onClose} onConfirm={() => show.run({ project })}>
      <p>{t('show.text')}</p>
    </Confirm>
  )
}

/** For an index that was committed without its .aoci folder. */
export function AdoptIndex({ project: { slug: project }, onClose }: StepProps) {
  const adopt = useAction('index.adopt', project)
  return (
    <Confirm title={shared('action.adopt_index')} action={adopt} onClose={onClose} onConfirm={() => adopt.run({ project })}>
      <p>{t('adopt.text')}</p>
      <Note>{t('adopt.limit')}</Note>
    </Confirm>
  )
}
