import { Button } from '@fluentui/react-components'
import { AlertOffRegular, ArrowUndoRegular, CopyRegular, DeleteRegular, FolderArrowRightRegular, FolderListRegular, PauseRegular } from '@fluentui/react-icons'
import { useAction } from '../api/hooks'
import type { Project } from '../api/view'
import { shared } from '../i18n/backend'
import { ReadingOptions } from '../reading/Reading'
import { AutoUpdateOptions } from '../spend/AutoUpdate'
import { openedStep, type Step } from '../steps/opened'
import { SwitchLine } from '../ui/controls'
import { LineOutcome } from '../ui/feedback'
import { Line, Section } from '../ui/layout'
import { Schedule } from './Schedule'
import { t } from './texts'

export function Options({ project }: { project: Project }) {
  const { slug } = project
  const configure = useAction('project.configure', slug)
  const undoLocate = useAction('project.undo_locate', slug)
  const opens = (step: Step, label: string) => <Button onClick={() => openedStep.set({ slug, step })}>{label}</Button>
  return (
    <>
      <Schedule slug={slug} saved={project.schedule} />
      <AutoUpdateOptions project={project} />
      <ReadingOptions project={project} />
      <Section title={t('options')}>
        <SwitchLine
          icon={<AlertOffRegular />}
          title={t('mute')}
          text={t('mute.text')}
          value={project.muted}
          onChange={(muted) => configure.run({ project: slug, muted })}
        />
        <SwitchLine
          icon={<PauseRegular />}
          title={t('pause')}
          text={t('pause.text')}
          value={project.paused}
          onChange={(paused) => configure.run({ project: slug, paused })}
        />
        <LineOutcome of={configure} />
        <Line icon={<CopyRegular />} title={t('prompt')}>
          {opens('copy_prompt', shared('action.copy_prompt'))}
        </Line>
        <Line icon={<FolderListRegular />} title={t('scope')} text={t('scope.text')}>
          {opens('change_scope', shared('action.change_scope'))}
        </Line>
        <Line icon={<ArrowUndoRegular />} title={t('restore')} text={t('restore.text')}>
          {opens('restore_index', shared('action.restore_index'))}
        </Line>
        <Line
          icon={<FolderArrowRightRegular />}
          title={t('folder.moved')}
          text={project.moved_from ? t('folder.was', { path: project.moved_from.root }) : t('folder.moved.text')}
        >
          <span className="row">
            {project.moved_from && (
              <Button disabledFocusable={undoLocate.pending} onClick={() => undoLocate.run({ project: slug })}>
                {t('folder.undo')}
              </Button>
            )}
            {opens('locate_folder', shared('action.locate_folder'))}
          </span>
        </Line>
        <LineOutcome of={undoLocate} />
        <Line icon={<DeleteRegular />} title={t('detach')} text={t('detach.text')}>
          {opens('detach', t('detach.button'))}
        </Line>
      </Section>
    </>
  )
}
