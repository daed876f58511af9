import { useState } from 'react'
import { useRead } from '../api/hooks'
import type { NotesNote } from '../api/types.gen'
import type { Project } from '../api/view'
import { Fault } from '../ui/feedback'
import { NoteDialog } from './NoteDialog'
import { hasNotes, NoteRow } from './NoteRow'
import { t } from './texts'

/** The notes about one file. It takes no room if there are none. */
export function FileNotes({ project, path }: { project: Project; path: string }) {
  const byFile = useRead('notes.of_files', { project: project.slug, files: [path] }, { enabled: hasNotes(project) })
  const [opened, setOpened] = useState<NotesNote>()
  const notes = byFile.data?.[path] ?? []
  return (
    <>
      <Fault fault={byFile.fault} retry={byFile.retry} />
      {notes.length > 0 && (
        <section className="stack section">
          <h3>{t('notes')}</h3>
          <ul className="card rows">
            {notes.map((note) => (
              <NoteRow key={note.id} note={note} onOpen={() => setOpened(note)} />
            ))}
          </ul>
        </section>
      )}
      {opened && <NoteDialog project={project} first={opened} onClose={() => setOpened(undefined)} />}
    </>
  )
}
