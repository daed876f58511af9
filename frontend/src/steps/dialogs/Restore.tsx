import { Radio, RadioGroup } from '@fluentui/react-components'
import { useState } from 'react'
import { useAction, useRead } from '../../api/hooks'
import { shared } from '../../i18n/backend'
import { dotted, list, moment } from '../../i18n/format'
import { Loaded, Note } from '../../ui/feedback'
import { Confirm } from '../../ui/Modal'
import type { StepProps } from '../opened'
import { t } from '../texts'

export function Restore({ project: { slug: project, state }, onClose }: StepProps) {
  const versions = useRead('index.versions', { project }, { costly: true })
  const restore = useAction('index.restore', project)
  const [picked, setPicked] = useState<number>()
  const index = picked ?? versions.data?.findIndex(({ proposed }) => proposed) ?? -1
  const elsewhere = state === 'not_on_branch'
  const chosen = versions.data?.[index]
  return (
    <Confirm
      title={shared('action.restore_index')}
      label={t('restore.confirm')}
      action={restore}
      onClose={onClose}
      onConfirm={chosen && (() => restore.run({ project, source: chosen.source, id: chosen.id }))}
    >
      <p>{t('restore.text')}</p>
      {elsewhere && <Note tone="drift">{t('restore.elsewhere')}</Note>}
      <Loaded reading={versions}>
        {(items) =>
          items?.length ? (
            <RadioGroup
              aria-label={t('restore.versions')}
              value={String(index)}
              onChange={(_, data) => setPicked(Number(data.value))}
            >
              {items.map(({ source, id, at, subject = '', entries, branch, proposed }, position) => (
                <Radio
                  key={source + id}
                  value={String(position)}
                  label={
                    <>
                      {dotted([
                        moment(at),
                        shared('version.entries', { count: entries }),
                        branch && shared('version.branch', { branch }),
                        proposed && shared('version.proposed'),
                      ])}
                      <br />
                      <span className="quiet small">{shared(`version.${source}`, { subject })}</span>
                    </>
                  }
                />
              ))}
            </RadioGroup>
          ) : (
            !elsewhere && <Note tone="drift">{t('restore.none')}</Note>
          )
        }
      </Loaded>
      {chosen && <Note>{t('restore.replaces', { files: list(chosen.replaces ?? []) })}</Note>}
    </Confirm>
  )
}
