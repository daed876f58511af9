import { Button, Checkbox } from '@fluentui/react-components'
import { useState } from 'react'
import { useAction, useRead } from '../../api/hooks'
import { shared } from '../../i18n/backend'
import { toggled } from '../../ui/controls'
import { Loaded } from '../../ui/feedback'
import { LongList } from '../../ui/LongList'
import { Confirm } from '../../ui/Modal'
import { openedStep, type StepProps } from '../opened'
import { t } from '../texts'

export function RemoveOrphans({ project: { slug: project }, onClose }: StepProps) {
  const orphans = useRead('index.orphans', { project })
  const remove = useAction('index.remove_orphans', project)
  const [kept, setKept] = useState<string[]>([])
  const files = (orphans.data ?? []).filter(({ path, renamed_to }) => !renamed_to && !kept.includes(path)).map(({ path }) => path)
  const update = (
    <Button disabledFocusable={remove.pending} onClick={() => openedStep.set({ slug: project, step: 'update_index' })}>
      {t('orphans.by_model')}
    </Button>
  )
  return (
    <Confirm
      title={shared('action.remove_orphans')}
      label={t('orphans.confirm', { count: files.length })}
      action={remove}
      actions={update}
      onClose={onClose}
      onConfirm={files.length > 0 && (() => remove.run({ project, files }))}
    >
      <p>{t('orphans.text')}</p>
      <Loaded reading={orphans}>
        {(items) => (
          <LongList label={t('files')} items={items ?? []}>
            {({ path, renamed_to }) => (
              <Checkbox
                label={renamed_to ? t('orphans.renamed', { path, renamed_to }) : path}
                disabled={!!renamed_to}
                checked={!renamed_to && !kept.includes(path)}
                onChange={() => setKept(toggled(kept, path))}
              />
            )}
          </LongList>
        )}
      </Loaded>
    </Confirm>
  )
}
