import { Button, Spinner } from '@fluentui/react-components'
import { useEffect } from 'react'
import { perform, useAction } from '../api/hooks'
import type { Project } from '../api/view'
import { shared } from '../i18n/backend'
import { go, projectPage } from '../shell/route'
import { toastFault } from '../ui/toast'
import { openedStep } from './opened'
import { t } from './texts'

/** The one button that a project's state calls for. */
export function NextStep({ project, appearance }: { project: Project; appearance?: 'primary' }) {
  const { slug, next, job, paused } = project
  const starting = useAction('job.run', slug)
  if (job) {
    return (
      <Button disabledFocusable={job.stopping} onClick={() => perform('job.stop', { project: slug })}>
        {t('job.stop')}
      </Button>
    )
  }
  if (starting.pending) {
    return (
      <Button icon={<Spinner size="extra-tiny" aria-hidden />} onClick={starting.cancel}>
        {t('job.stop')}
      </Button>
    )
  }
  if (paused) {
    return (
      <Button appearance={appearance} onClick={() => perform('project.configure', { project: slug, paused: false })}>
        {t('resume')}
      </Button>
    )
  }
  if (next === '') return null
  if (next === 'check') return <CheckButton slug={slug} />
  if (project.problem?.code === 'aoci_too_old')
    return (
      <Button appearance={appearance} onClick={() => go('/settings')}>
        {t('upgrade')}
      </Button>
    )
  const take = () => (next === 'review_database' ? go(projectPage(slug, 'review')) : openedStep.set({ slug, step: next }))
  return (
    <Button appearance={appearance} onClick={take}>
      {next === 'build_index' && project.entries > 0 ? t('job.continue') : shared(`action.${next}`)}
    </Button>
  )
}

export function CheckButton({ slug }: { slug: string }) {
  const { run, pending, cancel, fault } = useAction('project.check', slug)
  useEffect(() => {
    if (fault && fault.code !== 'cancelled') toastFault(fault)
  }, [fault])
  return (
    <Button
      icon={pending ? <Spinner size="extra-tiny" aria-hidden /> : undefined}
      onClick={() => (pending ? cancel() : run({ project: slug }))}
    >
      {pending ? t('stop_check') : shared('action.check')}
    </Button>
  )
}
