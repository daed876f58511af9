import { Button } from '@fluentui/react-components'
import { useState } from 'react'
import { useRead } from '../api/hooks'
import type { StoreRun } from '../api/types.gen'
import { outcomeOf, Run } from '../project/History'
import { Note } from '../ui/feedback'
import { Undo } from './JobEntries'
import { t } from './texts'

const dayMilliseconds = 24 * 60 * 60 * 1000

/** For a day after a rewrite: what it wrote and cost, and the way back. */
export function LastRewrite({ runs }: { runs: StoreRun[] }) {
  const [now] = useState(Date.now)
  const run = runs.findLast(({ rewrite, undoes, written }) => rewrite && !undoes && written)
  if (!run || now - Date.parse(run.started_at) > dayMilliseconds) return null
  return <Offer key={run.id} run={run} stamp={runs.at(-1)?.id} />
}

function Offer({ run, stamp }: { run: StoreRun; stamp: unknown }) {
  const changes = useRead('job.entries', { project: run.project, run: run.id }, { stamp })
  const [opened, setOpened] = useState(false)
  const actions = (
    <>
      <Button onClick={() => setOpened(true)}>{t('rewritten.compare')}</Button>
      <Undo run={run} />
    </>
  )
  return (
    <>
      {changes.data?.can_undo && (
        <Note tone="good" actions={actions}>
          <p>{t('rewritten', { outcome: outcomeOf(run) })}</p>
        </Note>
      )}
      {opened && <Run run={run} onClose={() => setOpened(false)} />}
    </>
  )
}
