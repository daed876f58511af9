import { Button } from '@fluentui/react-components'
import { useState } from 'react'
import { useAction } from '../api/hooks'
import type { FaultError, StoreObstacle } from '../api/types.gen'
import { cause } from '../i18n/backend'
import { go } from '../shell/route'
import { Activity, Note } from '../ui/feedback'
import { LongList } from '../ui/LongList'
import { useShownHere } from '../ui/once'
import './job.css'
import { t } from './texts'

type Props = {
  slug: string
  obstacles: StoreObstacle[]
  /** The fault that this list explains, so that no toast repeats it. */
  explains?: FaultError
  onLeftOut?: () => void
}

/** The files and tables that can get no entry, each with its cause and the button that cures it. */
export function Obstacles({ slug, obstacles, explains, onLeftOut }: Props) {
  const action = useAction('index.leave_out', slug)
  const [leftOut, setLeftOut] = useState<string[]>([])
  useShownHere(explains, 'note with buttons')
  const remaining = obstacles.filter(({ path }) => !leftOut.includes(path))
  if (remaining.length === 0) return null

  const leaveOut = async (files: string[]) => {
    const status = await action.run({ project: slug, files })
    if (!status) return
    setLeftOut([...leftOut, ...files])
    onLeftOut?.()
  }
  const curable = remaining.filter(({ cure }) => cure === 'leave_out').map(({ path }) => path)
  const leaveAllOut = curable.length > 1 && (
    <Button disabledFocusable={action.pending} onClick={() => leaveOut(curable)}>
      {t('leave_all_out', { count: curable.length })}
    </Button>
  )
  const title = t('obstacles', { count: remaining.length })
  return (
    <div className="stack tight obstacles">
      <Note tone="drift" actions={leaveAllOut}>
        <p>
          <strong>{title}</strong>
        </p>
        <p>{t(curable.length > 0 ? 'obstacles.leave_out' : 'obstacles.upgrade')}</p>
      </Note>
      <LongList label={title} items={remaining} rows={6}>
        {(obstacle) => (
          <>
            <Cause of={obstacle} />
            {obstacle.cure === 'upgrade_aoci' ? (
              <Button onClick={() => go('/settings')}>{t('upgrade')}</Button>
            ) : (
              <Button disabledFocusable={action.pending} onClick={() => leaveOut([obstacle.path])}>
                {t('leave_out')}
              </Button>
            )}
          </>
        )}
      </LongList>
      <Activity of={action} />
    </div>
  )
}

export function Cause({ of: obstacle }: { of: StoreObstacle }) {
  return (
    <div className="grow two-lines">
      <p>{obstacle.path}</p>
      {obstacle.cause && (
        <p className="quiet small">
          {cause(obstacle.cause)} {obstacle.cause.detail}
        </p>
      )}
    </div>
  )
}
