import type { ComponentType } from 'react'
import { useProject } from '../api/view'
import { AutoConsent } from '../spend/AutoConsent'
import { AdoptIndex, ShowIndex } from './dialogs/CompleteIndex'
import { ChangeScope } from './dialogs/ChangeScope'
import { Combine } from './dialogs/Combine'
import { CopyPrompt } from './dialogs/CopyPrompt'
import { Detach } from './dialogs/Detach'
import { FinishSetup } from './dialogs/FinishSetup'
import { GetGit } from './dialogs/GetGit'
import { Job } from './dialogs/Job'
import { Locate } from './dialogs/Locate'
import { RemoveOrphans } from './dialogs/RemoveOrphans'
import { RepairAoci } from './dialogs/RepairAoci'
import { Restore } from './dialogs/Restore'
import { ReviewScope } from './dialogs/ReviewScope'
import { ReviewTests } from './dialogs/ReviewTests'
import { SaveToGit } from './dialogs/SaveToGit'
import { Trust } from './dialogs/Trust'
import { openedStep, type Step, type StepProps } from './opened'

// A dialog leads to another only through openedStep, so this is the one file that knows them all.
const dialogs: Record<Exclude<Step, 'repair_aoci'>, ComponentType<StepProps>> = {
  build_index: Job,
  update_index: Job,
  copy_prompt: CopyPrompt,
  finish_setup: FinishSetup,
  review_tests: ReviewTests,
  review_scope: ReviewScope,
  change_scope: ChangeScope,
  remove_orphans: RemoveOrphans,
  restore_index: Restore,
  show_index: ShowIndex,
  adopt_index: AdoptIndex,
  locate_folder: Locate,
  trust_folder: Trust,
  get_git: GetGit,
  combine_indexes: Combine,
  save_to_git: SaveToGit,
  auto_update: AutoConsent,
  detach: Detach,
}

const close = () => openedStep.set(undefined)

export default function StepDialog({ slug, step }: { slug: string; step: Step }) {
  const project = useProject(slug)
  if (step === 'repair_aoci') return <RepairAoci onClose={close} />
  const Dialog = dialogs[step]
  return project && <Dialog project={project} onClose={close} />
}
