import { Button } from '@fluentui/react-components'
import { useEffectEvent, useId, useLayoutEffect, useRef, type ReactNode } from 'react'
import { problemsIn, type ActionState } from '../api/hooks'
import { Activity } from './feedback'
import { FaultLayer } from './once'
import { t } from './texts'
import { toastFault } from './toast'
import { Toasts } from './Toasts'

type Props = { title: string; onClose: () => void; actions?: ReactNode; busy?: boolean; children: ReactNode }

/**
 * A dialog that is open for as long as it is rendered. It is the browser's own, because Fluent's
 * leaves the page hidden from screen readers when it is taken away while open.
 */
export function Modal({ title, onClose, actions, busy, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null)
  const heading = useId()
  const closed = useEffectEvent(onClose)
  useLayoutEffect(() => {
    const element = dialog.current!
    element.onclose = () => closed()
    element.showModal()
    return () => {
      element.onclose = null
      element.close()
    }
  }, [])
  return (
    <dialog ref={dialog} className="modal" aria-labelledby={heading} onCancel={(event) => busy && event.preventDefault()}>
      <h2 id={heading}>{title}</h2>
      <FaultLayer value={heading}>
        {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, and takes the first focus so that a stray Enter confirms nothing */}
        <div className="modal-content" tabIndex={0}>
          <div className="stack">{children}</div>
        </div>
        <Toasts />
        <footer className="row">
          {actions}
          <Button disabledFocusable={busy} onClick={onClose}>
            {t('close')}
          </Button>
        </footer>
      </FaultLayer>
    </dialog>
  )
}

type ConfirmProps = Omit<Props, 'busy'> & {
  /** The button's label, if it is not the title. */
  label?: string
  action: ActionState
  /** Resolves to the action's answer. The button is off while this is missing. */
  onConfirm: (() => Promise<unknown>) | false | undefined
}

/** Shows what an action would do, runs it on request, and closes once it is done. */
export function Confirm({ label, action, onConfirm, actions, children, ...modal }: ConfirmProps) {
  const confirm = async () => {
    if (!onConfirm) return
    const answer = await onConfirm()
    if (!answer) return
    const [problem] = problemsIn(answer)
    if (problem) toastFault(problem)
    modal.onClose()
  }
  const buttons = (
    <>
      <Button appearance="primary" disabledFocusable={!onConfirm || action.pending} onClick={confirm}>
        {label ?? modal.title}
      </Button>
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
