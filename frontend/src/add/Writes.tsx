import type { EnginePreview } from '../api/types.gen'
import { shared } from '../i18n/backend'
import { list } from '../i18n/format'
import { Diff } from '../ui/Diff'
import { Note } from '../ui/feedback'
import { Facts, More } from '../ui/layout'
import { t } from './texts'

/** Every file that adding a project would write, in its folder and in DSH's. */
export function Writes({ plan }: { plan: EnginePreview }) {
  const rows = plan.rows?.filter((row) => row.diff) ?? []
  return (
    <>
      {plan.keeps_agents && <Note>{shared('attach.keeps_agents')}</Note>}
      {!!plan.ignored?.length && <Note>{shared('attach.ignored', { path: list(plan.ignored) })}</Note>}
      <More title={t('writes')}>
        <Facts
          items={[
            [t('creates'), list(plan.creates ?? [])],
            [t('appends'), list(plan.appends ?? [])],
          ]}
        />
        {plan.copies_agents && <p className="quiet">{shared('attach.copies_agents')}</p>}
        {plan.skills?.map((path) => (
          <p key={path} className="quiet">
            {shared('attach.skill', { path })}
          </p>
        ))}
        {rows.map(({ path, diff }) => (
          <div key={path} className="stack tight">
            <p className="quiet">{t('row', { path })}</p>
            <Diff diff={diff} />
          </div>
        ))}
        {rows.length === 0 && <p className="quiet">{t('no_rows')}</p>}
      </More>
    </>
  )
}
