import { Field, Textarea } from '@fluentui/react-components'
import { useState } from 'react'
import { useAction, useRead } from '../../api/hooks'
import { Loaded, Note } from '../../ui/feedback'
import { PathList } from '../../ui/FileList'
import { Confirm, Modal } from '../../ui/Modal'
import type { StepProps } from '../opened'
import { t } from '../texts'

export function SaveToGit({ project: { slug: project }, onClose }: StepProps) {
  const plan = useRead('index.save_plan', { project }, { costly: true })
  const save = useAction('index.save_to_git', project)
  const [typed, setTyped] = useState<string>()
  const message = typed ?? plan.data?.message ?? ''

  if (save.result?.said) {
    return (
      <Modal title={t('git.title')} onClose={onClose}>
        <Note tone="good">{t('git.saved')}</Note>
        <p>{t('git.said')}</p>
        <pre>{save.result.said}</pre>
      </Modal>
    )
  }
  const confirm = async () => {
    const saved = await save.run({ project, message })
    // The dialog stays open on a hook's words.
    return saved?.said ? undefined : saved
  }
  // A hook's or signer's words are the next step, so they are not folded away like other details.
  const refusal = save.fault?.code === 'git_hook_refused' || save.fault?.code === 'git_signing_failed' ? save.fault : undefined
  return (
    <Confirm
      title={t('git.title')}
      label={t('git.confirm')}
      action={refusal ? { ...save, fault: { ...refusal, detail: undefined } } : save}
      onClose={onClose}
      onConfirm={message.trim() !== '' && confirm}
    >
      <p>{t('git.text')}</p>
      <Loaded reading={plan}>
        {({ files }) => (
          <>
            <PathList label={t('files')} paths={files ?? []} rows={4} />
            <Field label={t('git.message')} hint={t('git.message.hint')}>
              <Textarea value={message} readOnly={save.pending} onChange={(_, { value }) => setTyped(value)} />
            </Field>
          </>
        )}
      </Loaded>
      {refusal?.detail && <pre>{refusal.detail}</pre>}
    </Confirm>
  )
}
