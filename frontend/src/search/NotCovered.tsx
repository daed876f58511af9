import { Button } from '@fluentui/react-components'
import { proposeAdding } from '../add/chosen'
import { useProject, useView } from '../api/view'
import { shared } from '../i18n/backend'
import { go, projectPage } from '../shell/route'
import { Note } from '../ui/feedback'
import { More } from '../ui/layout'
import { t } from './texts'

// More would push the results out of sight.
const rowsShown = 2

const withSlashes = (path: string) => path.replaceAll('\\', '/')

/** Names the repositories inside a project, and leads to a search of each. */
export function NotCovered({ slug, folders }: { slug: string; folders: string[] }) {
  const project = useProject(slug)
  const { projects } = useView()
  if (!project || folders.length === 0) return null
  const rows = folders.map((folder) => {
    const path = `${withSlashes(project.root)}/${folder}`
    const attached = projects?.find(({ root }) => withSlashes(root) === path)
    return (
      <div key={folder} className="row">
        <strong className="grow">{folder}</strong>
        <Button size="small" onClick={() => (attached ? go(projectPage(attached.slug, 'search')) : proposeAdding(path))}>
          {t(attached ? 'nested.search' : 'nested.add')}
        </Button>
      </div>
    )
  })
  return (
    <Note>
      <div className="stack tight">
        <p>{shared('search.not_covered')}</p>
        {rows.length > rowsShown ? <More title={t('nested.list', { count: rows.length })}>{rows}</More> : rows}
      </div>
    </Note>
  )
}
