import {
  AddCircle20Regular,
  Grid20Regular,
  History20Regular,
  QuestionCircle20Regular,
  Settings20Regular,
  Stethoscope20Regular,
} from '@fluentui/react-icons'
import type { ReactNode } from 'react'
import type { Operation } from '../api/client'
import { cancelTask } from '../api/hooks'
import { useView } from '../api/view'
import { TaskProgress } from '../ui/feedback'
import { t } from './texts'

/** Tasks that go on when their screen is left, each with the screens that show it. On any other, it shows here. */
const screensOfTask: Record<string, string[]> = {
  'aoci.install': ['', 'settings', 'add'],
  'project.add': ['', 'add'],
  'project.check': ['', 'project'],
  'database.check': ['project'],
  'update.apply': ['settings'],
} satisfies Partial<Record<Operation, string[]>>

export function Navigation({ page }: { page: string }) {
  const { projects, tasks } = useView()
  const waiting = projects?.filter((project) => project.needs_attention).length ?? 0
  const elsewhere = tasks?.filter((task) => task.progress.step.key && screensOfTask[task.operation]?.includes(page) === false)
  const item = (target: string, label: string, icon: ReactNode, count = 0) => (
    <a href={`#/${target}`} title={label} aria-current={target === (page === 'project' ? '' : page) ? 'page' : undefined}>
      {icon}
      <span className="label">{label}</span>
      {count > 0 && <span className="count">{count}</span>}
    </a>
  )
  return (
    <nav className="navigation" aria-label={t('navigation')}>
      <div className="brand">
        <img src="/icon.svg" width={28} height={28} alt="" />
        <span className="label">AOCI Tray</span>
      </div>
      {item('', t('projects'), <Grid20Regular />, waiting)}
      {item('add', t('add'), <AddCircle20Regular />)}
      <div className="tasks">
        {elsewhere?.map((task) => (
          <TaskProgress key={task.id} task={task} cancel={() => cancelTask(task.id)} />
        ))}
      </div>
      {item('changes', t('changes'), <History20Regular />)}
      {item('diagnostics', t('diagnostics'), <Stethoscope20Regular />)}
      {item('settings', t('settings'), <Settings20Regular />)}
      {item('help', t('help'), <QuestionCircle20Regular />)}
    </nav>
  )
}
