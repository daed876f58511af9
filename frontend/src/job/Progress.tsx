import { ProgressBar } from '@fluentui/react-components'
import type { AuthorProgress } from '../api/types.gen'
import { t } from './texts'

/** Moves without a measure until the first entry has come. */
export function JobProgress({ job }: { job: AuthorProgress | undefined }) {
  const share = job && job.done > 0 ? job.done / Math.max(job.total, job.done) : undefined
  return <ProgressBar aria-label={t('progress')} thickness="large" value={share} />
}
