import { Button, Tab, TabList } from '@fluentui/react-components'
import { FolderOpenRegular, OpenRegular, QuestionRegular } from '@fluentui/react-icons'
import { useAction, useRead } from '../api/hooks'
import { useProject, type Project } from '../api/view'
import { IndexTab } from '../atlas/IndexTab'
import { Databases } from '../databases/Databases'
import { Notes } from '../notes/Notes'
import { Search } from '../search/Search'
import { go, projectPage, redirect } from '../shell/route'
import { Spending } from '../spend/Spending'
import { Job } from '../steps/dialogs/Job'
import { CheckButton } from '../steps/NextStep'
import { Activity, Empty, Loaded, Outcome } from '../ui/feedback'
import { Title } from '../ui/layout'
import { Worktrees } from '../worktrees/Worktrees'
import { Connection } from './Connection'
import { Drift } from './Drift'
import { History } from './History'
import { Options } from './Options'
import './project.css'
import { Status } from './Status'
import { t } from './texts'

const tabs = ['drift', 'index', 'history', 'spending', 'search', 'notes', 'databases', 'connection', 'options'] as const

export default function ProjectPage({ slug, part }: { slug: string; part: string }) {
  const project = useProject(slug)
  if (project) return <Page project={project} part={part} />
  return (
    <Empty icon={<QuestionRegular />} title={t('unknown')}>
      <Button onClick={() => go('/')}>{t('to_overview')}</Button>
    </Empty>
  )
}

function Page({ project, part }: { project: Project; part: string }) {
  const { slug } = project
  const detail = useRead('project.detail', { project: slug }, { stamp: [project.run_id, project.job?.run_id] })
  const openFolder = useAction('project.open_folder', slug)
  const openPanel = useAction('panel.open', slug)
  const tab = tabs.find((name) => name === part) ?? (part === 'review' ? 'databases' : 'drift')
  return (
    <>
      <Title title={project.name} text={project.root}>
        <Button appearance="subtle" icon={<FolderOpenRegular />} onClick={() => openFolder.run({ project: slug })}>
          {t('open_folder')}
        </Button>
        {detail.data?.has_panel && (
          <Button appearance="subtle" icon={<OpenRegular />} onClick={() => openPanel.run({ project: slug })}>
            {t('open_panel')}
          </Button>
        )}
        {project.next !== 'check' && <CheckButton slug={slug} />}
      </Title>
      <Outcome of={openFolder} />
      <Activity of={openPanel} />
      <Status project={project} runs={detail.data?.runs ?? []} />
      <Worktrees slug={slug} />
      <TabList className="tabs" selectedValue={tab} onTabSelect={(_, data) => redirect(projectPage(slug, String(data.value)))}>
        {tabs.map((name) => (
          <Tab key={name} value={name}>
            {t(`tab.${name}`)}
          </Tab>
        ))}
      </TabList>
      <div className="stack" role="tabpanel" aria-label={t(`tab.${tab}`)}>
        {tab === 'drift' && <Drift project={project} />}
        {tab === 'index' && <IndexTab project={project} runs={detail.data?.runs ?? []} />}
        {tab === 'history' && <Loaded reading={detail}>{({ runs }) => <History slug={slug} runs={runs ?? []} />}</Loaded>}
        {tab === 'spending' && <Spending project={project} />}
        {tab === 'search' && <Search slug={slug} />}
        {tab === 'notes' && <Notes project={project} />}
        {tab === 'databases' && <Databases project={project} review={part === 'review'} />}
        {tab === 'connection' && <Connection project={project} />}
        {tab === 'options' && <Options project={project} />}
      </div>
      {part === 'update' && <Job project={project} onClose={() => redirect(projectPage(slug))} />}
    </>
  )
}
