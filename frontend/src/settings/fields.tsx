import { Input } from '@fluentui/react-components'
import { type KeyboardEvent, useState } from 'react'
import { type SettingsPatch, useChangeSettings } from '../api/hooks'
import { isEnter, SelectLine, SwitchLine } from '../ui/controls'
import { Fault, LineOutcome, Outcome } from '../ui/feedback'
import { Line, type LineProps } from '../ui/layout'
import { t } from './texts'

// Each line saves its own setting and shows its own failure, so that one never hides another's.

type Setting<Value> = LineProps & { title: string; value: Value; patch: (value: Value) => SettingsPatch }

export function SwitchSetting({ patch, ...line }: Setting<boolean>) {
  const change = useChangeSettings()
  return (
    <>
      <SwitchLine {...line} onChange={(on) => change.run(patch(on))} />
      <LineOutcome of={change} />
    </>
  )
}

export function SelectSetting({ patch, ...line }: Setting<string> & { options: Record<string, string> }) {
  const change = useChangeSettings()
  return (
    <>
      <SelectLine {...line} onChange={(option) => change.run(patch(option))} />
      <LineOutcome of={change} />
    </>
  )
}

const isWholeNumber = (text: string) => /^\d{1,9}$/.test(text)

/** Saves on Enter, and when the field is left. A refused text stays, with its cause, until it is edited or given up. */
export function TextSetting({
  value,
  patch,
  type,
  placeholder,
  ...line
}: Setting<string> & { type?: 'number'; placeholder?: string }) {
  const change = useChangeSettings()
  const [draft, setDraft] = useState<string>()
  const [sent, setSent] = useState<string>()
  const isNoNumber = type === 'number' && draft !== undefined && !isWholeNumber(draft.trim())
  const wasSent = draft !== undefined && draft === sent
  const fault = wasSent ? (isNoNumber ? { code: 'number_needed' } : change.fault) : undefined

  const edit = (text: string | undefined) => {
    setDraft(text)
    setSent(undefined)
  }
  const save = async () => {
    if (draft === undefined || (wasSent && change.pending)) return
    if (draft.trim() === value) return edit(undefined)
    setSent(draft)
    if (isNoNumber) return
    const saved = await change.run(patch(draft.trim()))
    // The person may have typed on meanwhile.
    if (saved) setDraft((now) => (now === draft ? undefined : now))
  }
  const onKeyDown = (event: KeyboardEvent) => {
    if (isEnter(event)) void save()
    if (event.key === 'Escape' && draft !== undefined) {
      event.preventDefault() // A dialog around the field stays open.
      edit(undefined)
    }
  }

  return (
    <>
      <Line {...line} text={fault ? t(value ? 'unsaved' : 'unsaved.empty', { value }) : line.text}>
        <Input
          aria-label={line.title}
          aria-invalid={fault !== undefined}
          className={type && 'number-box'}
          type={type}
          placeholder={placeholder}
          value={draft ?? value}
          onChange={(_, data) => edit(data.value)}
          onBlur={() => wasSent || save()}
          onKeyDown={onKeyDown}
        />
      </Line>
      <div className="stack optional">
        <Fault fault={fault} />
        <Outcome of={{ ...change, fault: undefined }} />
      </div>
    </>
  )
}

export function NumberSetting({ value, patch, ...line }: Setting<number>) {
  return <TextSetting {...line} type="number" value={String(value)} patch={(text) => patch(Number(text))} />
}
