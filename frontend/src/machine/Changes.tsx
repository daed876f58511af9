import { Button, Radio, RadioGroup } from '@fluentui/react-components'
import { LeafOneRegular } from '@fluentui/react-icons'
import { useState } from 'react'
import { useAction, useRead } from '../api/hooks'
import type { StoreChange } from '../api/types.gen'
import { say } from '../i18n/backend'
import { dotted, moment } from '../i18n/format'
import { Empty, Loaded, Note, Outcome } from '../ui/feedback'
import { Line, Title } from '../ui/layout'
import { Confirm } from '../ui/Modal'
import { t } from './texts'

export default function Changes() {
  const changes = useRead('machine.changes', {})
  const withdraw = useAction('machine.withdraw')
  const [asking, setAsking] = useState(false)
  const [keepDirect, setKeepDirect] = useState(false)
  const { result } = withdraw
  return (
    <>
      <Title title={t('changes')} text={t('changes.text')}>
        {!!changes.data?.length && <Button onClick={() => setAsking(true)}>{t('withdraw')}</Button>}
      </Title>
      {result && (
        <Note tone={result.problems?.length ? 'drift' : 'good'}>
          <p>{t('withdrawn', { count: result.undone?.length ?? 0 })}</p>
          {!!result.kept?.length && <p>{t('kept')}</p>}
        </Note>
      )}
      {!asking && result && <Outcome of={withdraw} />}
      <Loaded reading={changes}>
        {(items) =>
          items?.length ? (
            <div className="card rows">
              {items.map((change, index) => (
                <Change key={index} {...change} />
              ))}
            </div>
          ) : (
            <Empty icon={<LeafOneRegular />} tone="good" title={t('changes.none')} />
          )
        }
      </Loaded>
      {asking && (
        <Confirm
          title={t('withdraw.title')}
          label={t('withdraw.confirm')}
          action={withdraw}
          onClose={() => setAsking(false)}
          onConfirm={() => withdraw.run({ keep_direct: keepDirect })}
        >
          <p>{t('withdraw.text')}</p>
          <RadioGroup
            aria-label={t('withdraw')}
            value={keepDirect ? 'direct' : 'all'}
            onChange={(_, data) => setKeepDirect(data.value === 'direct')}
          >
            <Radio value="all" label={t('withdraw.all')} />
            <Radio value="direct" label={t('withdraw.direct')} />
          </RadioGroup>
        </Confirm>
      )}
    </>
  )
}

function Change({ kind, project, target, id, at }: StoreChange) {
  const label = kind === 'secret' && !project ? `change.secret.${id}` : `change.${kind}`
  return (
    <Line title={say({ key: label })} text={dotted([target, id])}>
      <span className="quiet small">{moment(at)}</span>
    </Line>
  )
}
