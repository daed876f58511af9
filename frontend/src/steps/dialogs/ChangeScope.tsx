import { useState } from 'react'
import { useAction, useRead } from '../../api/hooks'
import type { EngineScopeOutlook } from '../../api/types.gen'
import { shared } from '../../i18n/backend'
import { Editor } from '../../scope/Editor'
import { Effects } from '../../scope/Effects'
import { t } from '../../scope/texts'
import { changeBetween, isEmpty, type Wish } from '../../scope/wish'
import { Loaded } from '../../ui/feedback'
import { Confirm } from '../../ui/Modal'
import type { StepProps } from '../opened'

const wishOf = (outlook: EngineScopeOutlook): Wish => ({
  folders: outlook.left_out_folders ?? [],
  files: outlook.left_out_files ?? [],
  private: outlook.private ?? [],
  testsNeedNoReview: !outlook.tests_need_review,
})

export function ChangeScope({ project: { slug: project }, onClose }: StepProps) {
  // Read again after a failed attempt, since what was made private stays so.
  const now = useRead('scope.preview', { project }, { inTurn: true })
  const [edited, setEdited] = useState<Wish>()
  const saved = now.data && wishOf(now.data)
  const difference = saved && edited && changeBetween(saved, edited)
  const change = difference && !isEmpty(difference) ? difference : undefined
  const after = useRead('scope.preview', { project, ...change }, { enabled: !!change, costly: true, inTurn: true })
  const apply = useAction('scope.change', project)
  // Nothing is applied before its effects are on show. Privacy needs neither those nor aoci's consent.
  const foreseen = !after.fetching && !after.fault && !after.data?.problem
  const canApply = change && (foreseen || (change.private.length > 0 && change.take_in.length === 0))
  return (
    <Confirm
      title={shared('action.change_scope')}
      label={t('confirm')}
      action={apply}
      onClose={onClose}
      onConfirm={canApply && (() => apply.run({ project, ...change }))}
    >
      <Loaded reading={now}>
        {(outlook) => (
          <>
            <fieldset disabled={apply.pending}>
              <Editor folders={outlook.folders ?? []} saved={wishOf(outlook)} wish={edited ?? wishOf(outlook)} onChange={setEdited} />
            </fieldset>
            <Loaded reading={change ? after : now}>{(effects) => <Effects outlook={effects} />}</Loaded>
          </>
        )}
      </Loaded>
    </Confirm>
  )
}
