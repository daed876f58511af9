import type { ComponentType } from 'react'
import { useProject, type Project } from '../api/view'
import { Detach, FinishSetup, GetGit, Locate, RepairAoci, Trust } from './folder'
import { CopyPrompt, Job } from './Job'
import { RemoveOrphans, Restore, ReviewScope, ReviewTests, SaveToGit } from './mend'
import { openedStep, type Step } from './opened'

export type StepProps = { project: Project; onClose: () => void }

const dialogs: Record<Exclude<Step, 'repair_aoci'>, ComponentType<StepProps>> = {
  build_index: Job,
  update_index: Job,
  copy_prompt: CopyPrompt,
  finish_setup: FinishSetup,
  review_tests: ReviewTests,
  review_scope: ReviewScope,
  remove_orphans: RemoveOrphans,
  restore_index: Restore,
  locate_folder: Locate,
  trust_folder: Trust,
  get_git: GetGit,
  save_to_git: SaveToGit,
  detach: Detach,
}

const close = () => openedStep.set(undefined)

export default function StepDialog({ slug, step }: { slug: string; step: Step }) {
  const project = useProject(slug)
  if (step === 'repair_aoci') return <RepairAoci onClose={close} />
  const Dialog = dialogs[step]
  return project && <Dialog project={project} onClose={close} />
}
