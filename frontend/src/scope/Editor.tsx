import { Button, Checkbox } from '@fluentui/react-components'
import { LockClosedRegular, SearchRegular } from '@fluentui/react-icons'
import { FolderTicks } from '../add/FolderTicks'
import type { FolderRow } from '../add/folderTree'
import type { ScopeFolder } from '../api/types.gen'
import { toggled } from '../ui/controls'
import { More } from '../ui/layout'
import { LongList } from '../ui/LongList'
import { t } from './texts'
import { withLeftOut, type Wish } from './wish'

type Props = { folders: ScopeFolder[]; saved: Wish; wish: Wish; onChange: (wish: Wish) => void }

/** The ticks that say what an existing index should cover. */
export function Editor({ folders, saved, wish, onChange }: Props) {
  const privacy = ({ path, ticked }: FolderRow) => {
    const isPrivate = wish.private.includes(path)
    const underPrivate = wish.private.some((folder) => path.startsWith(`${folder}/`))
    if (underPrivate || (ticked && !isPrivate)) return null
    return (
      <Button
        size="small"
        icon={isPrivate ? <LockClosedRegular /> : <SearchRegular />}
        aria-label={t(isPrivate ? 'private.named' : 'searchable.named', { path })}
        appearance={isPrivate ? 'primary' : undefined}
        onClick={() => onChange({ ...wish, private: toggled(wish.private, path) })}
      >
        {t(isPrivate ? 'private' : 'searchable')}
      </Button>
    )
  }
  return (
    <div className="stack">
      <p className="quiet small">{t('text')}</p>
      {folders.length > 0 && (
        <FolderTicks
          label={t('folders')}
          folders={folders}
          exclude={wish.folders}
          fixed={saved.private.filter((path) => saved.folders.includes(path))}
          beside={privacy}
          onChange={(exclude) => onChange(withLeftOut(saved, wish, exclude))}
        />
      )}
      {saved.files.length > 0 && (
        <More title={t('files', { count: saved.files.length })}>
          <LongList label={t('files', { count: saved.files.length })} items={saved.files} rows={5}>
            {(path) => (
              <Checkbox
                className="grow tick"
                label={path}
                disabled={saved.private.includes(path)}
                checked={!wish.files.includes(path)}
                onChange={() => onChange({ ...wish, files: toggled(wish.files, path) })}
              />
            )}
          </LongList>
        </More>
      )}
      {!saved.testsNeedNoReview && (
        <div>
          <Checkbox
            label={t('no_review')}
            checked={wish.testsNeedNoReview}
            onChange={() => onChange({ ...wish, testsNeedNoReview: !wish.testsNeedNoReview })}
          />
          <p className="quiet small">{t('no_review.text')}</p>
        </div>
      )}
    </div>
  )
}
