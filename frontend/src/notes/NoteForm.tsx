import { Field, Input, Textarea } from '@fluentui/react-components'
import { useState } from 'react'
import { useAction } from '../api/hooks'
import type { NotesKind } from '../api/types.gen'
import type { Project } from '../api/view'
import { DropDown, labelled } from '../ui/controls'
import { Confirm } from '../ui/Modal'
import { t } from './texts'

const kinds: NotesKind[] = ['pitfall', 'decision', 'howto', 'state']

export function NoteForm({ project, onClose }: { project: Project; onClose: () => void }) {
  const publish = useAction('notes.publish', project.slug)
  const [kind, setKind] = useState<NotesKind>('pitfall')
  const [title, setTitle] = useState('')
  const [summary, setSummary] = useState('')
  const [body, setBody] = useState('')
  const [files, setFiles] = useState('')
  const isComplete = title.trim() !== '' && summary.trim() !== ''
  // Explorer's "Copy as path" adds quotes.
  const paths = files.replaceAll('"', '').split('\n').filter(Boolean)
  const save = () => publish.run({ project: project.slug, kind, title, summary, body, files: paths })
  return (
    <Confirm title={t('write')} label={t('form.save')} action={publish} onConfirm={isComplete && save} onClose={onClose}>
      <p className="quiet">{t(project.notes === 'team' ? 'form.team' : 'form.private')}</p>
      <Field label={t('form.kind')}>
        <DropDown options={labelled(kinds, (each) => t(`kind.${each}`))} value={kind} onChange={setKind} />
      </Field>
      <Field label={t('form.title')} required>
        <Input value={title} onChange={(_, { value }) => setTitle(value)} />
      </Field>
      <Field label={t('form.summary')} required>
        <Input value={summary} onChange={(_, { value }) => setSummary(value)} />
      </Field>
      <Field label={t('form.body')}>
        <Textarea value={body} rows={4} resize="vertical" onChange={(_, { value }) => setBody(value)} />
      </Field>
      <Field label={t('files')} hint={t('form.files.hint')}>
        <Textarea value={files} onChange={(_, { value }) => setFiles(value)} />
      </Field>
    </Confirm>
  )
}
