import { Button } from '@fluentui/react-components'
import { ArrowSwapRegular, PeopleRegular, WindowConsoleRegular } from '@fluentui/react-icons'
import { useRef, type ChangeEvent } from 'react'
import { useAction } from '../api/hooks'
import type { Project } from '../api/view'
import { cause, shared } from '../i18n/backend'
import { Saving, SelectLine, SwitchLine } from '../ui/controls'
import { Activity, LineOutcome, Note } from '../ui/feedback'
import { Line, Section } from '../ui/layout'
import { t } from './texts'

const skippedShown = 5

/** Where a project's notes are kept, and how they get in and out. */
export function Keeping({ project }: { project: Project }) {
  const { slug } = project
  const configure = useAction('project.configure', slug)
  return (
    <Section title={t('keeping')}>
      <SelectLine
        icon={<PeopleRegular />}
        title={t('mode')}
        text={t(project.notes === 'team' ? 'mode.team.text' : 'mode.private.text')}
        value={project.notes ?? 'off'}
        options={{ private: t('mode.private'), team: t('mode.team'), off: t('mode.off') }}
        onChange={(notes) => configure.run({ project: slug, notes })}
      />
      <SwitchLine
        icon={<WindowConsoleRegular />}
        title={t('commands')}
        text={t('commands.text')}
        value={project.note_commands ?? false}
        onChange={(note_commands) => configure.run({ project: slug, note_commands })}
      />
      <LineOutcome of={configure} />
      <Exchange slug={slug} />
    </Section>
  )
}

function Exchange({ slug }: { slug: string }) {
  const exporting = useAction('notes.export', slug)
  const importing = useAction('notes.import', slug)
  const picker = useRef<HTMLInputElement>(null)
  const importChosen = async ({ target }: ChangeEvent<HTMLInputElement>) => {
    const text = await target.files?.[0]?.text()
    // Otherwise choosing the same file again would be no change.
    target.value = ''
    if (text !== undefined) await importing.run({ project: slug, text })
  }
  const imported = importing.result
  return (
    <>
      <Line icon={<ArrowSwapRegular />} title={t('exchange')} text={t('exchange.text')}>
        <span className="row">
          <Button onClick={() => exporting.run({ project: slug })}>{t('export')}</Button>
          <Button onClick={() => picker.current?.click()}>{t('import')}</Button>
          <input ref={picker} type="file" accept=".json" hidden onChange={importChosen} />
        </span>
      </Line>
      <div className="stack optional">
        <Saving of={exporting} />
        <Activity of={importing} />
        {imported && (
          <Note tone={imported.skipped?.length ? 'drift' : 'good'}>
            <p>{shared('note.imported', { notes: imported.notes, verifications: imported.verifications })}</p>
            {imported.skipped?.slice(0, skippedShown).map(({ file, cause: fault }) => (
              <p key={file}>{shared('note.skipped', { file, cause: fault ? cause(fault) : '' })}</p>
            ))}
          </Note>
        )}
      </div>
    </>
  )
}
