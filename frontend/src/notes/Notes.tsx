import { Button } from '@fluentui/react-components'
import { AddRegular, NotepadRegular, SearchRegular } from '@fluentui/react-icons'
import { useState } from 'react'
import { useAction, useRead } from '../api/hooks'
import type { NotesFound, NotesNote, NotesTrust } from '../api/types.gen'
import type { Project } from '../api/view'
import { advice, cause, shared } from '../i18n/backend'
import { DropDown, FilterBox, labelled, usePaused } from '../ui/controls'
import { Empty, Loaded, Note, Outcome } from '../ui/feedback'
import { More } from '../ui/layout'
import { Keeping } from './Keeping'
import { NoteDialog } from './NoteDialog'
import { NoteForm } from './NoteForm'
import { hasNotes, NoteRow, statuses } from './NoteRow'
import { t } from './texts'

const firstLimit = 20
const skippedShown = 20

export function Notes({ project }: { project: Project }) {
  if (!hasNotes(project)) return <TurnOn slug={project.slug} />
  return (
    <>
      <NoteList project={project} />
      <Keeping project={project} />
    </>
  )
}

function TurnOn({ slug }: { slug: string }) {
  const configure = useAction('project.configure', slug)
  return (
    <>
      <Empty icon={<NotepadRegular />} title={t('off')} text={t('off.text')}>
        <div className="row">
          <Button appearance="primary" onClick={() => configure.run({ project: slug, notes: 'private' })}>
            {t('off.private')}
          </Button>
          <Button onClick={() => configure.run({ project: slug, notes: 'team' })}>{t('off.team')}</Button>
        </div>
      </Empty>
      <Outcome of={configure} />
    </>
  )
}

function NoteList({ project }: { project: Project }) {
  const [typed, setTyped] = useState('')
  const [status, setStatus] = useState<NotesTrust | ''>('')
  const [limit, setLimit] = useState(firstLimit)
  const [opened, setOpened] = useState<NotesNote>()
  const [writing, setWriting] = useState(false)
  const query = usePaused(typed.trim())
  // Agents write notes, and files change, while this is on show.
  const found = useRead('notes.search', { project: project.slug, query, status: status || undefined, limit }, { everySeconds: 5 })
  const narrowed = query !== '' || status !== ''
  const statusOptions = { '': t('status.any'), ...labelled(statuses, (each) => shared(`note.status.${each}`)) }
  return (
    <>
      <div className="row">
        <FilterBox label={t('search')} value={typed} onChange={setTyped} />
        <DropDown aria-label={t('status')} options={statusOptions} value={status} onChange={setStatus} />
        <span className="grow" />
        <Button icon={<AddRegular />} onClick={() => setWriting(true)}>
          {t('write')}
        </Button>
      </div>
      <Loaded reading={found}>
        {({ notes, more, skipped }) => (
          <>
            <Skipped files={skipped ?? []} />
            {notes?.length ? (
              <ul className="card rows" aria-label={t('notes')}>
                {notes.map((note) => (
                  <NoteRow key={note.id} note={note} onOpen={() => setOpened(note)} />
                ))}
              </ul>
            ) : (
              <Nothing narrowed={narrowed} />
            )}
            {more > 0 && (
              <div>
                <Button onClick={() => setLimit(limit * 3)}>{t('more', { count: more })}</Button>
              </div>
            )}
          </>
        )}
      </Loaded>
      {opened && <NoteDialog project={project} first={opened} onClose={() => setOpened(undefined)} />}
      {writing && <NoteForm project={project} onClose={() => setWriting(false)} />}
    </>
  )
}

function Nothing({ narrowed }: { narrowed: boolean }) {
  if (narrowed) return <Empty icon={<SearchRegular />} tone="idle" title={t('none.found')} />
  return <Empty icon={<NotepadRegular />} title={t('none')} text={t('none.text')} />
}

function Skipped({ files }: { files: NonNullable<NotesFound['skipped']> }) {
  if (files.length === 0) return null
  return (
    <Note tone="drift">
      <More title={t('skipped', { count: files.length })} open={files.length === 1}>
        {files.slice(0, skippedShown).map(({ file, cause: fault }) => (
          <p key={file} className="small">
            <strong>{file}</strong>
            <br />
            {fault && `${cause(fault)} ${advice(fault)}`}
          </p>
        ))}
      </More>
    </Note>
  )
}
