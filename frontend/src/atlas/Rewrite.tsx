import { Button, Field, Textarea } from '@fluentui/react-components'
import { useState } from 'react'
import type { Project } from '../api/view'
import { Job } from '../steps/dialogs/Job'
import { Modal } from '../ui/Modal'
import { freshnessOf, type Standings } from './filter'
import { t } from './texts'
import { isTable, type Place } from './tree'

const longestHint = 1000

export const canRewrite = (file: Place, standings: Standings) =>
  file.entry !== undefined && !isTable(file.path) && freshnessOf(file, standings) !== 'removed'

/** Asks for a hint, and then leads to the usual confirmation of a job, with its cost. */
export function Rewrite({ project, paths, onClose }: { project: Project; paths: string[]; onClose: () => void }) {
  const [hint, setHint] = useState('')
  const [hinted, setHinted] = useState(false)
  const title = t('rewrite.title', { count: paths.length, path: paths[0]! })
  if (hinted) return <Job project={project} rewrite={{ title, paths, hint }} onClose={onClose} />
  const next = (
    <Button appearance="primary" onClick={() => setHinted(true)}>
      {t('rewrite.next')}
    </Button>
  )
  return (
    <Modal title={title} actions={next} onClose={onClose}>
      <p>{t('rewrite.text')}</p>
      <Field label={t('rewrite.hint')}>
        <Textarea
          rows={3}
          maxLength={longestHint}
          placeholder={t('rewrite.example')}
          value={hint}
          onChange={(_, data) => setHint(data.value)}
        />
      </Field>
    </Modal>
  )
}
