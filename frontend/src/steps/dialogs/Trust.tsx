import { useAction } from '../../api/hooks'
import type { StepProps } from '../opened'
import { TrustFolder } from '../TrustFolder'

export function Trust({ project, onClose }: StepProps) {
  const check = useAction('project.check', project.slug)
  return <TrustFolder path={project.root} onTrusted={() => check.run({ project: project.slug })} onClose={onClose} />
}
