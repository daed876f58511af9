import { useAction, useRead } from '../../api/hooks'
import { shared } from '../../i18n/backend'
import { GitLine } from '../../machine/tools'
import { Loaded } from '../../ui/feedback'
import { Confirm } from '../../ui/Modal'
import type { StepProps } from '../opened'

export function GetGit({ project, onClose }: StepProps) {
  const machine = useRead('machine.survey', {}, { everySeconds: 3 })
  const check = useAction('project.check', project.slug)
  return (
    <Confirm
      title={shared('action.get_git')}
      label={shared('action.check')}
      action={check}
      onClose={onClose}
      onConfirm={machine.data && !machine.data.git.problem && (() => check.run({ project: project.slug }))}
    >
      <Loaded reading={machine}>{({ git }) => <GitLine git={git} />}</Loaded>
    </Confirm>
  )
}
