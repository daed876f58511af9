import { cell } from '../api/cell'
import type { StateAction } from '../api/types.gen'
import type { Project } from '../api/view'

/** The next steps that have a dialog. */
export type Step = Exclude<StateAction, '' | 'check' | 'review_database'> | 'save_to_git' | 'auto_update' | 'detach'

export type StepProps = { project: Project; onClose: () => void }

export const openedStep = cell<{ slug: string; step: Step } | undefined>(undefined)

addEventListener('hashchange', () => openedStep.set(undefined))
