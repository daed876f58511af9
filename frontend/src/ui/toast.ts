import { cell } from '../api/cell'
import { faultOf } from '../api/client'
import { writeClipboard } from '../api/native'
import type { FaultError } from '../api/types.gen'
import { t } from './texts'

const shownMilliseconds = 5000

/** The one toast that is on show: good news, or a failure with its time. */
export const currentToast = cell<{ text?: string; fault?: FaultError; failedAt?: number }>({})

export const dismissToast = () => currentToast.set({})

export function toast(text: string) {
  const message = { text }
  currentToast.set(message)
  setTimeout(() => {
    if (currentToast.get() === message) dismissToast()
  }, shownMilliseconds)
}

/** For a failure whose button has no room for it, or is gone. It stays until it is dismissed, or something succeeds. */
export const toastFault = (fault: FaultError) => currentToast.set({ fault, failedAt: performance.now() })

export const toastError = (error: unknown) => toastFault(faultOf(error))

export function dismissFaultBefore(time: number) {
  const { failedAt } = currentToast.get()
  if (failedAt !== undefined && failedAt < time) dismissToast()
}

/** Resolves to whether the text is on the clipboard. */
export async function copy(text: string) {
  try {
    await writeClipboard(text)
    toast(t('copied'))
    return true
  } catch (error) {
    toastError(error)
    return false
  }
}
