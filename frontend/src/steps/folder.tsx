import { Checkbox } from '@fluentui/react-components'
import { useState } from 'react'
import { useAction, useRead } from '../api/hooks'
import { useDroppedPaths } from '../api/native'
import { shared } from '../i18n/backend'
import { translator } from '../i18n/translate'
import { Installer } from '../install/Installer'
import { GitLine } from '../machine/tools'
import { go } from '../shell/route'
import { FolderPicker } from '../ui/controls'
import { Loaded } from '../ui/feedback'
import { Confirm, Modal } from '../ui/Modal'
import type { StepProps } from './StepDialog'
import texts from './texts.json'

const t = translator(texts)

export function FinishSetup({ project, onClose }: StepProps) {
  const attach = useAction('project.attach', project.root)
  return (
    <Confirm
      title={shared('action.finish_setup')}
      label={shared('action.finish_setup')}
      action={attach}
      onClose={onClose}
      onConfirm={() => attach.run({ path: project.root })}
    >
      <p>{t('finish.text', { name: project.name })}</p>
    </Confirm>
  )
}

export function Locate({ project, onClose }: StepProps) {
  const locate = useAction('project.locate', project.slug)
  const [[path], setPaths] = useState<string[]>([])
  useDroppedPaths(setPaths)
  return (
    <Confirm
      title={shared('action.locate_folder')}
      label={t('locate.confirm')}
      action={locate}
      onClose={onClose}
      onConfirm={!!path && (() => locate.run({ project: project.slug, path }))}
    >
      <p>{t('locate.text', { path: project.root })}</p>
      <div>
        <FolderPicker label={t('locate.pick')} onPick={setPaths} />
      </div>
      {path && <pre>{path}</pre>}
    </Confirm>
  )
}

/** Asks before Git's own settings are changed. */
export function TrustFolder({ path, onTrusted, onClose }: { path: string; onTrusted: () => unknown; onClose: () => void }) {
  const trust = useAction('folder.trust', path)
  const confirm = async () => {
    const answer = await trust.run({ path })
    if (answer) await onTrusted()
    return answer
  }
  return (
    <Confirm
      title={shared('action.trust_folder')}
      label={shared('action.trust_folder')}
      action={trust}
      onClose={onClose}
      onConfirm={confirm}
    >
      <pre>{path}</pre>
      <p>{t('trust.text')}</p>
    </Confirm>
  )
}

export function Trust({ project, onClose }: StepProps) {
  const check = useAction('project.check', project.slug)
  return <TrustFolder path={project.root} onTrusted={() => check.run({ project: project.slug })} onClose={onClose} />
}

export function GetGit({ project, onClose }: StepProps) {
  const machine = useRead('machine.survey', {}, { everySeconds: 3 })
  const check = useAction('project.check', project.slug)
  return (
    <Confirm
      title={shared('action.get_git')}
      label={shared('action.check')}
      action={check}
      onClose={onClose}
      onConfirm={machine.data && !machine.data.git.problem && (() => check.run({ project: project.slug }))}
    >
      <Loaded reading={machine}>{({ git }) => <GitLine git={git} />}</Loaded>
    </Confirm>
  )
}

export function RepairAoci({ onClose }: { onClose: () => void }) {
  return (
    <Modal title={shared('action.repair_aoci')} onClose={onClose}>
      <Installer repair />
    </Modal>
  )
}

export function Detach({ project, onClose }: StepProps) {
  const detail = useRead('project.detail', { project: project.slug }, { costly: true })
  const detach = useAction('project.detach', project.slug)
  const [undo, setUndo] = useState(false)
  const confirm = async () => {
    const answer = await detach.run({ project: project.slug, undo_setup: undo })
    if (answer) go('/')
    return answer
  }
  return (
    <Confirm
      title={t('detach.title', { name: project.name })}
      label={t('detach.confirm')}
      action={detach}
      onClose={onClose}
      onConfirm={confirm}
    >
      <p>{t('detach.text')}</p>
      {detail.data?.can_undo_setup && <Checkbox label={t('detach.undo')} checked={undo} onChange={() => setUndo(!undo)} />}
    </Confirm>
  )
}
