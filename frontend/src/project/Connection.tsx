import { Button, Checkbox, Field, Slider } from '@fluentui/react-components'
import { useState } from 'react'
import { useAction, useRead } from '../api/hooks'
import type { ResultsizeDial, ResultsizeDials } from '../api/types.gen'
import type { Project } from '../api/view'
import { BridgeLines } from '../machine/tools'
import { SelectLine, toggled } from '../ui/controls'
import { Activity, LineOutcome, Loaded } from '../ui/feedback'
import { Line, Section } from '../ui/layout'
import { ConnectionLines } from './ConnectionLines'
import { t } from './texts'

export function Connection({ project }: { project: Project }) {
  const { slug, entry } = project
  const connections = useRead('dsh.connections', { project: slug }, { everySeconds: 4 })
  const bridge = useRead('dsh.bridge', {}, { everySeconds: 10 })
  const sizes = useRead('result_size.get', { project: slug })
  const configure = useAction('project.configure', slug)
  const known = useRead('machine.survey', {}).data?.homes?.flatMap((home) => (home.chosen ? (home.profiles ?? []) : []))
  const lacksAoci = connections.data?.some(({ remedy }) => remedy === 'install_aoci') // Said once, with its button.
  const picked = project.profiles ?? []
  const profiles = [...new Set([...(known ?? []), ...picked])]
  return (
    <>
      <div className="card rows">
        <Loaded reading={connections}>{(all) => <ConnectionLines slug={slug} connections={all ?? []} />}</Loaded>
      </div>
      <Section title={t('entry')}>
        <SelectLine
          title={t('entry.kind')}
          text={t(`entry.${entry}.text`)}
          options={{ shared: t('entry.shared'), direct: t('entry.direct') }}
          value={entry}
          onChange={(next) => configure.run({ project: slug, entry: next })}
        />
        {profiles.length > 0 && (
          <Line title={t('profiles')} text={t('profiles.text')}>
            {profiles.map((name) => (
              <Checkbox
                key={name}
                label={name}
                checked={picked.includes(name)}
                onChange={() => configure.run({ project: slug, profiles: toggled(picked, name) })}
              />
            ))}
          </Line>
        )}
        <LineOutcome of={configure} />
      </Section>
      {!lacksAoci && (
        <Section title={t('size')}>
          <div>
            <Loaded reading={sizes}>{(saved) => <ResultSize key={JSON.stringify(saved)} slug={slug} saved={saved} />}</Loaded>
          </div>
        </Section>
      )}
      <Section title={t('bridge')}>
        <Loaded reading={bridge}>{(report) => <BridgeLines report={report} />}</Loaded>
      </Section>
    </>
  )
}

const clamped = ({ value, min, max }: ResultsizeDial) => Math.min(Math.max(value, min), max)

function ResultSize({ slug, saved }: { slug: string; saved: ResultsizeDials }) {
  const save = useAction('result_size.set', slug)
  const [draft, setDraft] = useState<{ chunk_tokens?: number; maintain_bytes?: number }>({})
  const slider = (name: keyof typeof draft, step: number) => {
    const setting = saved[name]
    return (
      setting && (
        <Field label={t(`size.${name}`, { value: draft[name] ?? setting.value })}>
          <Slider
            min={setting.min}
            max={setting.max}
            step={step}
            value={draft[name] ?? clamped(setting)}
            onChange={(_, data) => setDraft({ ...draft, [name]: data.value })}
          />
        </Field>
      )
    )
  }
  return (
    <div className="stack">
      <p className="quiet small">
        {t('size.text')} {t('size.shared')}
      </p>
      <div className="fields">
        {slider('chunk_tokens', 500)}
        {slider('maintain_bytes', 1024)}
      </div>
      <div>
        <Button
          disabledFocusable={save.pending || Object.keys(draft).length === 0}
          onClick={() => save.run({ project: slug, ...draft })}
        >
          {t('size.save')}
        </Button>
      </div>
      <Activity of={save} />
    </div>
  )
}
