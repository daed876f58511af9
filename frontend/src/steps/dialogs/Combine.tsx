import { useAction, useRead } from '../../api/hooks'
import { shared } from '../../i18n/backend'
import { list } from '../../i18n/format'
import { Loaded, Note } from '../../ui/feedback'
import { PathList } from '../../ui/FileList'
import { Confirm } from '../../ui/Modal'
import type { StepProps } from '../opened'
import { t } from '../texts'

export function Combine({ project: { slug: project }, onClose }: StepProps) {
  const plan = useRead('index.combine_plan', { project }, { costly: true })
  const combine = useAction('index.combine', project)
  return (
    <Confirm
      title={shared('action.combine_indexes')}
      label={t('combine.confirm')}
      action={combine}
      onClose={onClose}
      onConfirm={plan.data && (() => combine.run({ project }))}
    >
      <p>{t('combine.text')}</p>
      <p>{t('combine.after')}</p>
      <Loaded reading={plan}>
        {({ files, one_sided }) => (
          <>
            {files?.length ? <PathList label={t('combine.files')} paths={files} /> : <Note>{shared('combine.nothing')}</Note>}
            {!!one_sided?.length && <Note tone="drift">{shared('combine.one_sided', { files: list(one_sided) })}</Note>}
          </>
        )}
      </Loaded>
    </Confirm>
  )
}
