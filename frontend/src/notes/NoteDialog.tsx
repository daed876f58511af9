import { Button, Field, Link, Textarea } from '@fluentui/react-components'
import { CheckmarkRegular, DeleteRegular, DismissRegular, PeopleRegular } from '@fluentui/react-icons'
import { useState } from 'react'
import { useAction, useRead } from '../api/hooks'
import type { NotesNote } from '../api/types.gen'
import type { Project } from '../api/view'
import { shared } from '../i18n/backend'
import { list } from '../i18n/format'
import { Mark } from '../ui/controls'
import { Note, Outcome } from '../ui/feedback'
import { Facts } from '../ui/layout'
import { Confirm, Modal } from '../ui/Modal'
import { toast } from '../ui/toast'
import { about, signature, StatusPill } from './NoteRow'
import { t } from './texts'

const maxEvidence = 2000

type Props = { project: Project; onClose: () => void }

/** The note with that id as it stands now, or undefined while it is being read or if there is none. */
function useNote(slug: string, id: string) {
  const found = useRead('notes.search', { project: slug, query: id }, { inTurn: true })
  return found.data?.notes?.find((note) => note.id === id)
}

/** One note in full. From there the person can go on to those that it rests on. */
export function NoteDialog({ first, ...props }: Props & { first: NotesNote }) {
  const [opened, setOpened] = useState(first)
  const note = useNote(props.project.slug, opened.id) ?? opened
  return <OneNote key={note.id} note={note} onOpen={setOpened} {...props} />
}

type OneNoteProps = Props & { note: NotesNote; onOpen: (note: NotesNote) => void }

function OneNote({ project, note, onOpen, onClose }: OneNoteProps) {
  const reference = { project: project.slug, id: note.id }
  const verify = useAction('notes.verify', note.id)
  const share = useAction('notes.share', note.id)
  const remove = useAction('notes.delete', note.id)
  const [evidence, setEvidence] = useState('')
  const [deleting, setDeleting] = useState(false)

  if (deleting) {
    return (
      <Confirm
        title={t('delete.title')}
        label={t('delete')}
        action={remove}
        onConfirm={() => remove.run(reference)}
        onClose={onClose}
      >
        <p>
          <strong>{note.title}</strong>
        </p>
        <p>{t(note.team ? 'delete.team' : 'delete.private')}</p>
      </Confirm>
    )
  }

  const judge = async (verdict: boolean) => {
    const outcome = await verify.run({ ...reference, verdict, evidence: evidence.trim() || t('evidence.none') })
    if (outcome) setEvidence('')
  }
  const shareIt = async () => {
    if (await share.run(reference)) toast(shared('note.shared'))
  }
  const canShare = project.notes === 'team' && !note.team && note.status !== 'draft'
  const invalidated = verify.result?.invalidated?.length ?? 0
  const actions = (
    <>
      <Button appearance="subtle" icon={<DeleteRegular />} style={{ marginRight: 'auto' }} onClick={() => setDeleting(true)}>
        {t('delete')}
      </Button>
      <Button icon={<CheckmarkRegular />} disabledFocusable={verify.pending} onClick={() => judge(true)}>
        {t('confirm')}
      </Button>
      <Button icon={<DismissRegular />} disabledFocusable={verify.pending} onClick={() => judge(false)}>
        {t('refute')}
      </Button>
    </>
  )
  return (
    <Modal title={note.title} actions={actions} onClose={onClose}>
      <div className="row">
        <StatusPill status={note.status} />
        <p className="quiet grow">{t(`why.${note.status}`)}</p>
      </div>
      {invalidated > 0 && <Note tone="drift">{t('invalidated', { count: invalidated })}</Note>}
      <p>{note.summary}</p>
      {note.body && <pre>{note.body}</pre>}
      <Ties slug={project.slug} note={note} onOpen={onOpen} />
      <div className="row">
        <p className="quiet small grow">{about(note)}</p>
        {canShare && (
          <Button size="small" icon={<PeopleRegular />} disabledFocusable={share.pending} onClick={shareIt}>
            {t('share')}
          </Button>
        )}
      </div>
      <Verifications note={note} />
      <Field label={t('evidence')}>
        <Textarea value={evidence} maxLength={maxEvidence} onChange={(_, { value }) => setEvidence(value)} />
      </Field>
      <Outcome of={verify} />
      <Outcome of={share} />
    </Modal>
  )
}

type TiesProps = { slug: string; note: NotesNote; onOpen: (note: NotesNote) => void }

function Ties({ slug, note, onOpen }: TiesProps) {
  const files = (note.files ?? []).map(({ path, changed, gone }, index) => (
    <p key={index}>
      {path} {(changed || gone) && <span className="pill drift">{t(gone ? 'file.gone' : 'file.changed')}</span>}
    </p>
  ))
  const basis = (note.basis ?? []).map((id) => <Basis key={id} slug={slug} id={id} onOpen={onOpen} />)
  return (
    <Facts
      items={[
        [t('files'), files.length > 0 && files],
        [t('basis'), basis.length > 0 && basis],
        [t('tags'), list(note.tags ?? [])],
      ]}
    />
  )
}

function Basis({ slug, id, onOpen }: Omit<TiesProps, 'note'> & { id: string }) {
  const note = useNote(slug, id)
  if (!note) return <p className="quiet">{id}</p>
  return (
    <p>
      <Link onClick={() => onOpen(note)}>{note.title}</Link> <StatusPill status={note.status} />
    </p>
  )
}

function Verifications({ note }: { note: NotesNote }) {
  if (!note.verifications?.length) return null
  return (
    <ul className="card rows" aria-label={t('verifications')}>
      {note.verifications.map(({ verdict, evidence, by, at }, index) => (
        <li key={index} className="row setting">
          <Mark ok={verdict} />
          <div className="grow">
            <p style={{ whiteSpace: 'pre-wrap' }}>{evidence}</p>
            <p className="quiet small">{signature(by, at)}</p>
          </div>
        </li>
      ))}
    </ul>
  )
}
