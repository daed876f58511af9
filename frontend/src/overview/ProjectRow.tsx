import { memo } from 'react'
import type { EngineWarnings, StateDrift } from '../api/types.gen'
import type { Project } from '../api/view'
import { percent } from '../i18n/format'
import { projectPage } from '../shell/route'
import { NextStep } from '../steps/NextStep'
import { kinds } from '../ui/kinds'
import { coverageOf, editsOf, StateMedal, stateOf, StatePill, summaryOf } from '../ui/state'
import { WorktreeNames } from '../worktrees/Worktrees'
import { Nights } from './Nights'
import { t } from './texts'

const briefly = (drift: StateDrift) =>
  kinds
    .filter((kind) => drift[`${kind}_total`] > 0)
    .map((kind) => t(kind, { count: drift[`${kind}_total`] }))
    .join(' · ')

export const ProjectRow = memo(function ProjectRow({
  project,
  warnings,
}: {
  project: Project
  warnings: EngineWarnings | undefined
}) {
  const state = stateOf(project)
  const coverage = coverageOf(project)
  // This is empty when only tables are out of date.
  const driftedFiles = state === 'drifted' && briefly(project.drift)
  const troubles = [
    warnings?.connection && t('warning.connection'),
    warnings?.results_too_large && t('warning.results'),
    project.database_problems && t('warning.database'),
  ].filter(Boolean)
  const remarks = [editsOf(project), project.unsaved && t('uncommitted'), project.muted && t('muted')].filter(Boolean)
  return (
    <li className="card project">
      <StateMedal state={state} />
      <div className="about">
        <div className="name">
          <a className="clip" href={`#${projectPage(project.slug)}`} title={project.root}>
            {project.name}
          </a>
          <StatePill state={state} />
        </div>
        <p className="quiet">{driftedFiles || summaryOf(project)}</p>
        {troubles.length > 0 && <p className="small toned drift">{troubles.join(' · ')}</p>}
        {remarks.length > 0 && <p className="small quiet">{remarks.join(' · ')}</p>}
        <WorktreeNames slug={project.slug} />
      </div>
      <div className="health">
        <Nights nights={project.nights} />
        <p className="small quiet">
          {project.files > 0 ? t('coverage', { share: percent(coverage), count: project.files }) : '—'}
        </p>
      </div>
      <div className="next">
        <NextStep project={project} />
      </div>
    </li>
  )
})
