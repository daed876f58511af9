import { Button, Input, SearchBox, Select, Switch, type SelectProps } from '@fluentui/react-components'
import { CheckmarkCircleFilled, DismissCircleFilled, FolderOpenRegular } from '@fluentui/react-icons'
import { useEffect, useState, type KeyboardEvent } from 'react'
import { perform, type Action } from '../api/hooks'
import { native, pick } from '../api/native'
import { Activity, Note } from './feedback'
import { Line, type LineProps } from './layout'
import { t } from './texts'
import { toastError } from './toast'

type Setting<Value> = LineProps & { title: string; value: Value; onChange: (value: Value) => unknown }

export function SwitchLine({ value, onChange, ...line }: Setting<boolean>) {
  return (
    <Line {...line}>
      <Switch aria-label={line.title} checked={value} onChange={(_, data) => onChange(data.checked)} />
    </Line>
  )
}

type DropDownProps<Value extends string> = Pick<SelectProps, 'size' | 'aria-label'> & {
  /** Each value with its label. */
  options: Record<Value, string>
  value: Value
  onChange: (value: Value) => unknown
}

export function DropDown<Value extends string>({ options, onChange, ...select }: DropDownProps<Value>) {
  return (
    <Select {...select} onChange={(_, data) => onChange(data.value as Value)}>
      {Object.entries<string>(options).map(([option, label]) => (
        <option key={option} value={option}>
          {label}
        </option>
      ))}
    </Select>
  )
}

export const labelled = <Value extends string>(values: readonly Value[], labelOf: (value: Value) => string) =>
  Object.fromEntries(values.map((value) => [value, labelOf(value)])) as Record<Value, string>

export function SelectLine<Value extends string>({ value, onChange, options, ...line }: Setting<Value> & DropDownProps<Value>) {
  return (
    <Line {...line}>
      <DropDown aria-label={line.title} options={options} value={value} onChange={onChange} />
    </Line>
  )
}

export function FilterBox({ label, value, onChange }: { label: string; value: string; onChange: (value: string) => void }) {
  return (
    <SearchBox
      aria-label={label}
      placeholder={label}
      value={value}
      dismiss={{ 'aria-label': t('clear') }}
      onChange={(_, data) => onChange(data.value)}
    />
  )
}

export const matches = (text: string, filter: string) => text.toLowerCase().includes(filter.trim().toLowerCase())

/** The value as it was at the last pause in typing. */
export function usePaused<Value>(value: Value) {
  const [atLastPause, setAtLastPause] = useState(value)
  useEffect(() => {
    const timer = setTimeout(() => setAtLastPause(value), 250)
    return () => clearTimeout(timer)
  }, [value])
  return atLastPause
}

export const toggled = <Item,>(items: readonly Item[], item: Item) =>
  items.includes(item) ? items.filter((other) => other !== item) : [...items, item]

/** While Chinese is being typed, Enter picks a word and sends nothing. */
export const isEnter = (event: KeyboardEvent) => event.key === 'Enter' && !event.nativeEvent.isComposing

/** The system's folder dialog, or in a browser a field for the path. */
export function FolderPicker({ label, onPick }: { label: string; onPick: (paths: string[]) => void }) {
  const [typed, setTyped] = useState('')
  const browse = async () => {
    const paths = await pick('folders', label)
    if (paths.length > 0) onPick(paths)
  }
  if (native.useValue()) {
    return (
      <Button icon={<FolderOpenRegular />} onClick={() => browse().catch(toastError)}>
        {label}
      </Button>
    )
  }
  // Explorer's "Copy as path" adds quotes.
  const path = typed.trim().replace(/^"(.*)"$/, '$1')
  const submit = () => {
    if (path) onPick([path])
    setTyped('')
  }
  return (
    <div className="row unbroken">
      <Input
        style={{ width: 260, minWidth: 0 }}
        aria-label={t('folder_path')}
        placeholder={t('folder_path')}
        value={typed}
        onChange={(_, data) => setTyped(data.value)}
        onKeyDown={(event) => isEnter(event) && submit()}
      />
      <Button disabledFocusable={!path} onClick={submit}>
        {t('use_folder')}
      </Button>
    </div>
  )
}

export function Mark({ ok }: { ok: boolean }) {
  return ok ? (
    <CheckmarkCircleFilled className="toned good" aria-label={t('fine')} />
  ) : (
    <DismissCircleFilled className="toned bad" aria-label={t('problem')} />
  )
}

/** The progress of saving a file to Downloads, and then where it went. */
export function Saving({ of }: { of: Action<'machine.support_bundle'> | Action<'project.export_evidence'> | Action<'notes.export'> }) {
  if (!of.result) return <Activity of={of} />
  return (
    <Note
      tone="good"
      actions={<Button onClick={() => perform('machine.open_downloads', {})}>{t('show_folder')}</Button>}
    >
      <p>{t('saved_as', { path: of.result.path })}</p>
    </Note>
  )
}
