import { Button } from '@fluentui/react-components'
import { DismissRegular } from '@fluentui/react-icons'
import { cell } from '../api/cell'
import { faultOf } from '../api/client'
import { lastSuccess } from '../api/hooks'
import { writeClipboard } from '../api/native'
import type { FaultError } from '../api/types.gen'
import { Fault, Note } from './feedback'
import { t } from './texts'

const shownMilliseconds = 5000
const shown = cell<{ text?: string; fault?: FaultError; failedAt?: number }>({})

export function toast(text: string) {
  const message = { text }
  shown.set(message)
  setTimeout(() => {
    if (shown.get() === message) shown.set({})
  }, shownMilliseconds)
}

/** For a failure whose button has no room for it, or is gone. It stays until it is dismissed, or something succeeds. */
export const toastFault = (fault: FaultError) => shown.set({ fault, failedAt: performance.now() })

export const toastError = (error: unknown) => toastFault(faultOf(error))

export const copy = (text: string) => writeClipboard(text).then(() => toast(t('copied')), toastError)

export function Toasts() {
  const { text, fault, failedAt = 0 } = shown.useValue()
  const outdated = lastSuccess.useValue() > failedAt
  return (
    <div className="toasts" aria-live="polite">
      {text && <Note tone="good">{text}</Note>}
      <Fault fault={outdated ? undefined : fault} inToast>
        <Button appearance="subtle" icon={<DismissRegular />} aria-label={t('close')} onClick={() => shown.set({})} />
      </Fault>
    </div>
  )
}
