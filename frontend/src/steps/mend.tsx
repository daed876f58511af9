import { Button, Checkbox, Radio, RadioGroup } from '@fluentui/react-components'
import { useState } from 'react'
import { useAction, useRead } from '../api/hooks'
import { shared } from '../i18n/backend'
import { list, moment } from '../i18n/format'
import { translator } from '../i18n/translate'
import { toggled } from '../ui/controls'
import { Loaded, Note } from '../ui/feedback'
import { FileList } from '../ui/FileList'
import { LongList } from '../ui/LongList'
import { Confirm } from '../ui/Modal'
import { openedStep } from './opened'
import type { StepProps } from './StepDialog'
import texts from './texts.json'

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

export function Restore({ project: { slug: project }, onClose }: StepProps) {
  const versions = useRead('index.versions', { project }, { costly: true })
  const restore = useAction('index.restore', project)
  const [picked, setPicked] = useState<number>()
  // What an earlier restore replaced may be the damaged one, so it is never the default.
  const index = picked ?? versions.data?.findIndex(({ source }) => source !== 'replaced') ?? -1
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
      <Loaded reading={versions}>
        {(items) =>
          items?.length ? (
            <RadioGroup
              aria-label={t('restore.versions')}
              value={String(index)}
              onChange={(_, data) => setPicked(Number(data.value))}
            >
              {items.map(({ source, id, at, subject = '', entries }, position) => (
                <Radio
                  key={source + id}
                  value={String(position)}
                  label={
                    <>
                      {moment(at)} · {t('restore.entries', { count: entries })}
                      <br />
                      <span className="quiet small">{t(`restore.${source}`, { subject })}</span>
                    </>
                  }
                />
              ))}
            </RadioGroup>
          ) : (
            <Note tone="drift">{t('restore.none')}</Note>
          )
        }
      </Loaded>
      {chosen && <Note>{t('restore.replaces', { files: list(chosen.replaces ?? []) })}</Note>}
    </Confirm>
  )
}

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
