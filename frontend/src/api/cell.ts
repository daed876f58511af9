import { useSyncExternalStore } from 'react'

/** A value that lives outside React, and that components can follow. */
export function cell<Value>(value: Value) {
  const listeners = new Set<() => void>()
  const subscribe = (listener: () => void) => {
    listeners.add(listener)
    return () => void listeners.delete(listener)
  }
  const usePart = <Part>(pick: (value: Value) => Part) => useSyncExternalStore(subscribe, () => pick(value))
  const useValue = () => usePart((whole) => whole)
  const set = (next: Value) => {
    value = next
    listeners.forEach((listener) => listener())
  }
  return { get: () => value, set, usePart, useValue }
}
