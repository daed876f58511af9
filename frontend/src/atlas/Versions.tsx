import { useRead } from '../api/hooks'
import { dotted, moment } from '../i18n/format'
import { usePaused } from '../ui/controls'
import { Fault } from '../ui/feedback'
import { More } from '../ui/layout'
import { Compare } from './Compare'
import { t } from './texts'

/** How a file's entry changed over time, newest first. */
export function Versions({ slug, path, stamp }: { slug: string; path: string; stamp: unknown }) {
  // Someone who holds an arrow key passes many files, and wants none of their pasts.
  const restingOn = usePaused(path)
  const reading = useRead('index.entry_versions', { project: slug, path: restingOn }, { stamp, costly: true })
  if (restingOn !== path || reading.fetching) return <p className="quiet">{t('versions.reading')}</p>
  if (reading.fault) return <Fault fault={reading.fault} retry={reading.retry} tone="drift" />
  const versions = reading.data ?? []
  if (versions.length === 0) return <p className="quiet">{t('versions.none')}</p>
  return (
    <ol className="stack atlas-versions">
      {versions.map((version, index) => {
        const title = dotted([moment(version.at), version.model, version.current && t('versions.current')])
        return (
          <li key={index}>
            <More title={title} open={index === 0 && versions.length > 1}>
              <Compare before={versions[index + 1]} after={version} />
            </More>
          </li>
        )
      })}
    </ol>
  )
}
