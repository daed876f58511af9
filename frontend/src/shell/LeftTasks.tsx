import { Button } from '@fluentui/react-components'
import { cancelTask } from '../api/hooks'
import { useView } from '../api/view'
import { Fault, TaskProgress } from '../ui/feedback'
import { useRoute } from './route'
import { t } from './texts'

// These belong to no project, so no project's state would tell of them.
const watched = ['project.add', 'aoci.install']
const isWatched = ({ operation }: { operation: string }) => watched.includes(operation)

/** What became of the work that was under way when the window was closed. */
export function LeftTasks() {
  const { tasks, failures } = useView()
  const { page } = useRoute()
  // The pages that start these tasks show them, and the window opens on the overview.
  if (page !== '') return null
  return (
    <>
      {tasks?.filter(isWatched).map((task) => (
        <div key={task.id} className="card">
          <TaskProgress task={task} cancel={() => cancelTask(task.id)} />
        </div>
      ))}
      {failures?.map(({ id, operation, problem }) => (
        <Fault key={id} fault={problem} about={t(operation === 'aoci.install' ? 'left.install' : 'left.add')}>
          <Button onClick={() => cancelTask(id)}>{t('dismiss')}</Button>
        </Fault>
      ))}
    </>
  )
}
