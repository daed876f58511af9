import { Button } from '@fluentui/react-components'
import { useEffect, useRef, useState, type ReactNode } from 'react'
import { call, faultOf } from '../api/client'
import { cancelTask, taskId } from '../api/hooks'
import type { FaultError } from '../api/types.gen'
import { useView } from '../api/view'
import { translator } from '../i18n/translate'
import { Fault, TaskProgress } from '../ui/feedback'
import { toast, toastFault } from '../ui/toast'
import './add.css'
import { chosen, unchoose, type Choice } from './chosen'
import { Preview } from './Preview'
import { Sources } from './Sources'
import texts from './texts.json'

const t = translator(texts)
const task = taskId('project.attach', 'chosen')

async function attach({ adopt, ...request }: Choice) {
  const { project, problems } = await call('project.attach', request, { task })
  const report = adopt ? await call('dsh.adopt', { project: project.slug }) : { problems }
  if (report.problems?.[0]) toastFault(report.problems[0])
  else toast(t('added', { name: project.name }))
  return project.slug
}

/** Choosing, previewing and adding folders. The children are more buttons for its bar. */
export function AddProjects({ onAdded, children }: { onAdded: (slugs: string[]) => void; children?: ReactNode }) {
  const choices = chosen.useValue()
  const running = useView().tasks?.find(({ id }) => id === task)
  const [busy, setBusy] = useState(false)
  const [faults, setFaults] = useState<Record<string, FaultError>>({})
  const [previewed, setPreviewed] = useState<Record<string, boolean>>({})
  const ready = choices.filter(({ path }) => previewed[path])
  const cancelled = useRef(false)
  const shown = useRef(false)
  useEffect(() => {
    shown.current = true
    return () => {
      shown.current = false
    }
  }, [])

  const addAll = async () => {
    const added = []
    cancelled.current = false
    setBusy(true)
    setFaults({})
    for (const choice of ready) {
      if (cancelled.current) break
      try {
        added.push(await attach(choice))
        unchoose(choice.path)
      } catch (error) {
        setFaults((earlier) => ({ ...earlier, [choice.path]: faultOf(error) }))
      }
    }
    setBusy(false)
    if (shown.current && chosen.get().length === 0) onAdded(added)
  }
  const cancel = () => {
    cancelled.current = true
    cancelTask(task)
  }

  return (
    <>
      <fieldset className="stack" disabled={busy}>
        <Sources />
        {choices.map((choice) => (
          <Preview
            key={choice.path}
            choice={choice}
            alone={choices.length === 1}
            onReady={(ok) => setPreviewed((others) => ({ ...others, [choice.path]: ok }))}
          >
            <Fault fault={faults[choice.path]} />
          </Preview>
        ))}
      </fieldset>
      <div className="row action-bar">
        {busy ? (
          <div className="grow">
            <TaskProgress task={running} cancel={cancel} />
          </div>
        ) : (
          children
        )}
        <Button appearance="primary" disabledFocusable={busy || ready.length === 0} onClick={addAll}>
          {t('add', { count: Math.max(ready.length, 1) })}
        </Button>
      </div>
    </>
  )
}
