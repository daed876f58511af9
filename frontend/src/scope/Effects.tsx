import type { EngineScopeOutlook } from '../api/types.gen'
import { shared } from '../i18n/backend'
import { number, roughly } from '../i18n/format'
import { Fault, Note } from '../ui/feedback'
import { FileList } from '../ui/FileList'
import { Facts, More } from '../ui/layout'
import { t } from './texts'

type Moves = { enters: string[] | null; leaves: string[] | null }

/** The files that join an index and those that leave it. */
export function Moved({ enters, leaves }: Moves) {
  const files = [
    ...(enters ?? []).map((path) => ({ path, kind: 'added' as const })),
    ...(leaves ?? []).map((path) => ({ path, kind: 'removed' as const })),
  ]
  return <FileList label={t('moved')} files={files} rows={5} />
}

/** What a change of scope would do and cost, before it is made. */
export function Effects({ outlook }: { outlook: EngineScopeOutlook }) {
  const { enters, leaves, cost } = outlook
  const moves = (enters?.length ?? 0) + (leaves?.length ?? 0)
  return (
    <>
      <Facts
        look="figures"
        items={[
          [t('enters'), number(enters?.length ?? 0)],
          [t('leaves'), number(leaves?.length ?? 0)],
          [t('cost'), cost.tokens > 0 ? `≈ ${roughly(cost.tokens)}` : '0'],
          [t('size'), `≈ ${roughly(outlook.index_tokens)}`],
        ]}
      />
      {outlook.over_budget && <Note tone="drift">{t('over_limit', { budget: roughly(outlook.token_budget) })}</Note>}
      <Fault fault={outlook.problem} tone="drift" />
      {outlook.needs_approval && <Note>{shared('scope.needs_approval')}</Note>}
      {moves > 0 && (
        <More title={t('moved')}>
          <Moved enters={enters} leaves={leaves} />
        </More>
      )}
    </>
  )
}
