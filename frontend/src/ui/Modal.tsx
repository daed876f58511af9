import { Button, Dialog, DialogActions, DialogBody, DialogContent, DialogSurface, DialogTitle } from '@fluentui/react-components'
import { useEffect, useState, type ReactNode } from 'react'
import type { ActionState } from '../api/hooks'
import { translator } from '../i18n/translate'
import { Activity } from './feedback'
import texts from './texts.json'
import { toastFault } from './toast'

const t = translator(texts)

type Props = { title: string; onClose: () => void; actions?: ReactNode; busy?: boolean; children: ReactNode }

/** A dialog that is open for as long as it is rendered. */
export function Modal({ title, onClose, actions, busy, children }: Props) {
  const [opener] = useState(document.activeElement)
  useEffect(() => () => void setTimeout(() => document.activeElement === document.body && (opener as HTMLElement | null)?.focus()), [opener])
  return (
    <Dialog open onOpenChange={(_, data) => data.type === 'escapeKeyDown' && !busy && onClose()}>
      <DialogSurface style={{ maxWidth: 680 }}>
        <DialogBody>
          <DialogTitle style={{ overflowWrap: 'anywhere' }}>{title}</DialogTitle>
          {/* It comes first in the order of focus, so that a stray Enter confirms nothing. */}
          <DialogContent tabIndex={0} className="modal-content">
            <div className="stack">{children}</div>
          </DialogContent>
          <DialogActions fluid className="row">
            {actions}
            <Button disabledFocusable={busy} onClick={onClose}>{t('close')}</Button>
          </DialogActions>
        </DialogBody>
      </DialogSurface>
    </Dialog>
  )
}

type ConfirmProps = Omit<Props, 'busy'> & {
  label: string
  action: ActionState
  /** Resolves to the action's answer. The button is off while this is missing. */
  onConfirm: (() => Promise<unknown>) | false | undefined
}

/** Shows what an action would do, runs it on request, and closes once it is done. */
export function Confirm({ label, action, onConfirm, actions, children, ...modal }: ConfirmProps) {
  const confirm = async () => {
    const answer = onConfirm && ((await onConfirm()) as { problems?: ActionState['problems'] | null } | undefined)
    if (!answer) return
    if (answer.problems?.[0]) toastFault(answer.problems[0])
    modal.onClose()
  }
  const buttons = (
    <>
      <Button appearance="primary" disabledFocusable={!onConfirm || action.pending} onClick={confirm}>{label}</Button>
      {actions}
    </>
  )
  return (
    <Modal {...modal} busy={action.pending} actions={buttons}>
      {children}
      <Activity of={action} />
    </Modal>
  )
}
