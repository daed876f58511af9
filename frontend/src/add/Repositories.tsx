import { Button } from '@fluentui/react-components'
import { useRead } from '../api/hooks'
import type { GitNested } from '../api/types.gen'
import { baseName } from '../i18n/format'
import { Note } from '../ui/feedback'
import { LongList } from '../ui/LongList'
import { choose, chosen, standsFor, unchoose } from './chosen'
import { t } from './texts'

/** The submodules and other repositories inside a project, which its index will not cover. */
export function NestedRepositories({ nested }: { nested: GitNested[] }) {
  if (nested.length === 0) return null
  return (
    <>
      <Note>{t('nested', { count: nested.length })}</Note>
      <Offers repositories={nested} />
    </>
  )
}

/** The repositories in a plain folder, offered in its place. */
export function RepositoriesIn({ folder }: { folder: string }) {
  const roots = useRead('folder.repositories', { path: folder }).data ?? []
  if (roots.length === 0) return null
  const takeAll = () => {
    unchoose(folder)
    choose(roots)
  }
  return (
    <>
      <Offers repositories={roots.map((root) => ({ path: baseName(root), root }))} />
      <div>
        <Button onClick={takeAll}>{t('instead', { count: roots.length })}</Button>
      </div>
    </>
  )
}

function Offers({ repositories }: { repositories: GitNested[] }) {
  const choices = chosen.useValue()
  return (
    <LongList label={t('repositories')} items={repositories} rows={5}>
      {({ path, root }) => (
        <>
          <span className="grow clip" title={root}>
            {path}
          </span>
          {root ? (
            <Button
              size="small"
              aria-label={t('add_named', { name: path })}
              disabledFocusable={choices.some((choice) => standsFor(choice, root))}
              onClick={() => choose([root])}
            >
              {t('add_too')}
            </Button>
          ) : (
            <span className="quiet small">{t('not_fetched')}</span>
          )}
        </>
      )}
    </LongList>
  )
}
