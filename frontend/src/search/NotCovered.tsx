import { Button } from '@fluentui/react-components'
import { choose } from '../add/chosen'
import { useProject, useView } from '../api/view'
import { shared } from '../i18n/backend'
import { translator } from '../i18n/translate'
import { go, projectPage } from '../shell/route'
import { Note } from '../ui/feedback'
import texts from './texts.json'

const t = translator(texts)

const withSlashes = (path: string) => path.replaceAll('\\', '/')

/** Names the repositories inside a project, and leads to a search of each. */
export function NotCovered({ slug, folders }: { slug: string; folders: string[] }) {
  const project = useProject(slug)
  const { projects } = useView()
  if (!project || folders.length === 0) return null
  const add = (path: string) => {
    choose([path])
    go('/add')
  }
  return (
    <Note>
      <div className="stack tight">
        <p>{shared('search.not_covered')}</p>
        {folders.map((folder) => {
          const path = `${withSlashes(project.root)}/${folder}`
          const attached = projects?.find(({ root }) => withSlashes(root) === path)
          return (
            <div key={folder} className="row">
              <strong className="grow">{folder}</strong>
              {attached ? (
                <Button size="small" onClick={() => go(projectPage(attached.slug, 'search'))}>
                  {t('nested.search')}
                </Button>
              ) : (
                <Button size="small" onClick={() => add(path)}>
                  {t('nested.add')}
                </Button>
              )}
            </div>
          )
        })}
      </div>
    </Note>
  )
}
