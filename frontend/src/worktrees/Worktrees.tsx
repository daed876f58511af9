import { Button } from '@fluentui/react-components'
import { BranchForkRegular, FolderOpenRegular } from '@fluentui/react-icons'
import { proposeAdding } from '../add/chosen'
import { useAction, useRead } from '../api/hooks'
import type { Worktree } from '../api/types.gen'
import { baseName } from '../i18n/format'
import { Fault, LineOutcome } from '../ui/feedback'
import { Line, More } from '../ui/layout'
import { t } from './texts'

const everySeconds = 10
const namesInRow = 3

const nameOf = ({ root, branch }: Worktree) => branch || baseName(root)

/** One line under a project in the list. All the rows share one request, and do without it if it fails. */
export function WorktreeNames({ slug }: { slug: string }) {
  const worktrees = useRead('worktrees.all', {}, { everySeconds }).data?.by_slug?.[slug]
  if (!worktrees?.length) return null
  const names = worktrees.slice(0, namesInRow).map(nameOf)
  if (worktrees.length > namesInRow) names.push('…')
  return (
    <p className="small quiet clip">
      <BranchForkRegular /> {t('named', { count: worktrees.length, names: names.join(' · ') })}
    </p>
  )
}

/** A project's worktrees, on its page. They start folded, so that the project's own tabs stay in sight. */
export function Worktrees({ slug }: { slug: string }) {
  const { data: worktrees, fault } = useRead('worktrees.of', { project: slug }, { everySeconds })
  const open = useAction('worktrees.open', slug)
  if (!worktrees?.length) return <Fault fault={fault} />
  return (
    <More title={t('title', { count: worktrees.length })}>
      <p className="quiet small">{t('text')}</p>
      <div className="card rows">
        {worktrees.map((worktree) => (
          <Row key={worktree.root} worktree={worktree} onOpen={() => open.run({ project: slug, root: worktree.root })} />
        ))}
        <LineOutcome of={open} />
      </div>
    </More>
  )
}

function Row({ worktree, onOpen }: { worktree: Worktree; onOpen: () => void }) {
  const { root, has_index } = worktree
  const name = nameOf(worktree)
  return (
    <Line icon={<BranchForkRegular />} title={name} text={has_index ? root : `${root} · ${t('no_index')}`}>
      <Button appearance="subtle" icon={<FolderOpenRegular />} title={t('open', { name })} onClick={onOpen} />
      <Button onClick={() => proposeAdding(root)}>{t('add')}</Button>
    </Line>
  )
}
