import { Link } from '@fluentui/react-components'
import type { NotesAuthor, NotesNote, NotesTrust } from '../api/types.gen'
import type { Project } from '../api/view'
import { shared } from '../i18n/backend'
import { moment } from '../i18n/format'
import { t } from './texts'

const tones = {
  verified: 'good',
  proposed: 'accent',
  needs_verification: 'review',
  stale: 'drift',
  draft: 'idle',
  refuted: 'bad',
} satisfies Record<NotesTrust, string>

export const statuses = Object.keys(tones) as NotesTrust[]

export const hasNotes = (project: Project | undefined) => project?.notes === 'private' || project?.notes === 'team'

export function StatusPill({ status }: { status: NotesTrust }) {
  return <span className={`pill ${tones[status]}`}>{shared(`note.status.${status}`)}</span>
}

export function signature(by: NotesAuthor, at: string) {
  return `${nameOf(by)} · ${moment(at)}`
}

function nameOf({ name, role }: NotesAuthor) {
  if (!name) return t(`by.${role}`)
  return role === 'agent' ? t('by.agent.named', { name }) : name
}

/** What a note is, who can see it, and where it came from. */
export function about(note: NotesNote) {
  const kind = note.superseded ? t('kind.earlier_state') : t(`kind.${note.kind}`)
  return [kind, t(note.team ? 'team' : 'private'), signature(note.by, note.at)].join(' · ')
}

export function NoteRow({ note, onOpen }: { note: NotesNote; onOpen: () => void }) {
  return (
    <li className="stack tight">
      <div className="row">
        <p className="grow">
          <Link onClick={onOpen} style={{ overflowWrap: 'anywhere' }}>
            <strong>{note.title}</strong>
          </Link>
        </p>
        <StatusPill status={note.status} />
      </div>
      <p>{note.summary}</p>
      <p className="quiet small">{about(note)}</p>
    </li>
  )
}
