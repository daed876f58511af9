import { Button } from '@fluentui/react-components'
import { useEffect, useRef, useState, type ReactNode } from 'react'
import { useAction } from '../api/hooks'
import type { EngineAddition } from '../api/types.gen'
import { Fault, TaskProgress } from '../ui/feedback'
import { toast, toastFault } from '../ui/toast'
import './add.css'
import { chosen, requestOf, unchoose } from './chosen'
import { Preview } from './Preview'
import { Sources } from './Sources'
import { t } from './texts'

function announce({ name, problem }: EngineAddition) {
  if (problem) toastFault(problem)
  else toast(t('added', { name }))
}

/** Choosing, previewing and adding folders. The children are more buttons for its bar. */
export function AddProjects({ onAdded, children }: { onAdded: (slugs: string[]) => void; children?: ReactNode }) {
  const choices = chosen.useValue()
  const add = useAction('project.add')
  const busy = add.pending
  const [previewed, setPreviewed] = useState<Record<string, boolean>>({})
  const ready = choices.filter(({ path }) => previewed[path])
  const shown = useRef(false)
  useEffect(() => {
    shown.current = true
    return () => {
      shown.current = false
    }
  }, [])

  const addAll = async () => {
    const additions = await add.run({ choices: ready.map((choice) => ({ ...requestOf(choice), adopt: choice.adopt })) })
    const added = additions?.filter(({ failure }) => !failure) ?? []
    for (const addition of added) {
      announce(addition)
      unchoose(addition.path)
    }
    // A failure stands in its folder's card, which is out of sight on another page.
    const failure = additions?.find((addition) => addition.failure)?.failure
    if (failure && !shown.current) toastFault(failure)
    if (shown.current && chosen.get().length === 0) onAdded(added.map(({ slug }) => slug))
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
            <Fault fault={add.result?.find(({ path }) => path === choice.path)?.failure} />
          </Preview>
        ))}
      </fieldset>
      <Fault fault={add.fault} />
      <div className="row action-bar">
        {busy ? (
          <div className="grow">
            <TaskProgress task={add.task} cancel={add.cancel} />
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
