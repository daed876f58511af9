import { useEffect, useEffectEvent } from 'react'
import { cell } from './cell'
import { post } from './client'

/** True in the Wails window. A browser has no dialogs that give a path. */
export const native = cell(false)

export async function detectNative() {
  const response = await fetch('/native/available').catch(() => undefined)
  native.set(response?.ok ?? false)
}

export async function pick(what: 'folders' | 'file', title: string) {
  const { paths } = await post<{ paths: string[] | null }>(`/native/pick-${what}`, { title })
  return paths ?? []
}

export async function writeClipboard(text: string) {
  if (native.get()) await post('/native/copy', { text })
  else await navigator.clipboard.writeText(text)
}

const dropTargets: Array<(paths: string[]) => void> = []

addEventListener('native-drop', (event) => dropTargets.at(-1)?.((event as CustomEvent<string[]>).detail))

/** Takes the paths that are dropped on the window. The component that came last gets them. */
export function useDroppedPaths(onDrop: (paths: string[]) => void) {
  const take = useEffectEvent(onDrop)
  useEffect(() => {
    const target = (paths: string[]) => take(paths)
    dropTargets.push(target)
    return () => void dropTargets.splice(dropTargets.indexOf(target), 1)
  }, [])
}
