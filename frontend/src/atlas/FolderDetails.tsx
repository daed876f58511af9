import { Button } from '@fluentui/react-components'
import { EditRegular } from '@fluentui/react-icons'
import { bytes, dotted } from '../i18n/format'
import type { Standings } from './filter'
import { canRewrite } from './Rewrite'
import { t } from './texts'
import { filesIn, type Place, type Tree } from './tree'

const mostLeading = 6

type Props = {
  folder: Place
  tree: Tree
  shown: Set<Place>
  standings: Standings
  onChoose: (place: Place) => void
  onRewrite: (files: Place[]) => void
}

/** A folder, as far as the filter lets it through, with the files to read first. */
export function FolderDetails({ folder, tree, shown, standings, onChoose, onRewrite }: Props) {
  const files = filesIn(folder).filter((file) => shown.has(file))
  if (files.length === 0) return <p className="quiet atlas-details">{t('filter.nothing')}</p>
  const size = files.reduce((sum, file) => sum + file.size, 0)
  const rewritable = files.filter((file) => canRewrite(file, standings))
  const timesNamed = (file: Place) => tree.namedBy.get(file.path)?.length ?? 0
  const leading = files
    .filter((file) => file.entry)
    .sort((a, b) => b.entry!.rank - a.entry!.rank || timesNamed(b) - timesNamed(a))
    .slice(0, mostLeading)
  return (
    <section className="stack atlas-details">
      <div className="row">
        <div className="grow">
          <h2 className="large">{folder.path || t('top')}</h2>
          <p className="quiet small">{dotted([t('folder.count', { count: files.length }), size > 0 && bytes(size)])}</p>
        </div>
        {rewritable.length > 0 && (
          <Button icon={<EditRegular />} onClick={() => onRewrite(rewritable)}>
            {t('rewrite.these', { count: rewritable.length })}
          </Button>
        )}
      </div>
      {leading.length > 0 && <h3>{t('folder.leading')}</h3>}
      <ul className="atlas-leading">
        {leading.map((file) => (
          <li key={file.path}>
            <button onClick={() => onChoose(file)}>
              <strong className="clip">{file.path.slice(folder.path.length)}</strong>
              <span className="quiet small">{file.entry!.purpose}</span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  )
}
