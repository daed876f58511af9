import { Button } from '@fluentui/react-components'
import { useState, type ReactNode } from 'react'
import { useAction, useStillShown } from '../api/hooks'
import { Fault, TaskProgress } from '../ui/feedback'
import { toast, toastFault } from '../ui/toast'
import './add.css'
import { chosen, requestOf, unchoose } from './chosen'
import { Preview } from './Preview'
import { Sources } from './Sources'
import { t } from './texts'

/** Choosing, previewing and adding folders. The children are more buttons for its bar. */
export function AddProjects({ onAdded, children }: { onAdded: (slugs: string[]) => void; children?: ReactNode }) {
  const choices = chosen.useValue()
  const add = useAction('project.add')
  const busy = add.pending
  const [previewed, setPreviewed] = useState<Record<string, boolean>>({})
  const ready = choices.filter(({ path }) => previewed[path])
  const stillShown = useStillShown()

  const addAll = async () => {
    const additions = await add.run({ choices: ready.map((choice) => ({ ...requestOf(choice), adopt: choice.adopt })) })
    const added = additions?.filter(({ failure }) => !failure) ?? []
    for (const addition of added) {
      toast(t('added', { name: addition.name }))
      unchoose(addition.path)
    }
    // One toast takes the place of another, so bad news comes last.
    const problem = added.find((addition) => addition.problem)?.problem
    if (problem) toastFault(problem)
    // A failure stands in its folder's card, which is out of sight on another page.
    const failure = additions?.find((addition) => addition.failure)?.failure
    if (failure && !stillShown()) toastFault(failure)
    if (stillShown() && chosen.get().length === 0) onAdded(added.map(({ slug }) => slug))
  }

  return (
    <>
      <fieldset className="stack" disabled={busy}>
        <Sources />
        {choices.map((choice) => (
          <Preview
            key={choice.path}
            choice={choice}
            isOnlyChoice={choices.length === 1}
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
