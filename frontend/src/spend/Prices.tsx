import { Button, Checkbox, Field, Input, Link } from '@fluentui/react-components'
import { TagRegular } from '@fluentui/react-icons'
import { useState } from 'react'
import { useAction, useRead } from '../api/hooks'
import type { SpendPrice, StoreCurrency } from '../api/types.gen'
import { locale } from '../i18n/translate'
import { Loaded, Outcome } from '../ui/feedback'
import { Line } from '../ui/layout'
import { Confirm } from '../ui/Modal'
import { Tally } from './Tally'
import { t } from './texts'

const kinds = ['input', 'cached', 'output'] as const

const unpriced = (currency: StoreCurrency): SpendPrice => ({
  model: '',
  currency,
  input: 0,
  cached: 0,
  output: 0,
  half_off_peak: false,
  date: '',
  own: false,
})

const exactly = (amount: number, currency: StoreCurrency) =>
  amount.toLocaleString(locale(), { style: 'currency', currency, currencyDisplay: 'narrowSymbol', maximumFractionDigits: 6 })

export function Prices() {
  const list = useRead('prices.list', {})
  const [edited, setEdited] = useState<SpendPrice>()
  const rowOf = (price: SpendPrice) => ({
    key: price.model,
    name: <Link onClick={() => setEdited(price)}>{price.model}</Link>,
    cells: [...kinds.map((kind) => exactly(price[kind], price.currency)), t(price.own ? 'price.own' : 'price.listed', { date: price.date })],
  })
  return (
    <div className="stack tight">
      <Line icon={<TagRegular />} title={t('prices')} text={t('prices.text')}>
        <Button onClick={() => list.data && setEdited(unpriced(list.data.currency))}>{t('price.add')}</Button>
      </Line>
      <div className="indented">
        <Loaded reading={list}>
          {({ prices }) => (
            <Tally
              label={t('prices')}
              headings={[t('price.model'), ...kinds.map((kind) => t(kind)), t('price.from')]}
              rows={(prices ?? []).map(rowOf)}
            />
          )}
        </Loaded>
      </div>
      {edited && <PriceForm price={edited} onClose={() => setEdited(undefined)} />}
    </div>
  )
}

const isAmount = (text: string) => /^(\d+\.?\d*|\.\d+)$/.test(text.trim())

function PriceForm({ price, onClose }: { price: SpendPrice; onClose: () => void }) {
  const save = useAction('prices.set')
  const forget = useAction('prices.forget')
  const [model, setModel] = useState(price.model)
  const [typed, setTyped] = useState({ input: String(price.input), cached: String(price.cached), output: String(price.output) })
  const [halfOffPeak, setHalfOffPeak] = useState(price.half_off_peak)
  const complete = model.trim() !== '' && kinds.every((kind) => isAmount(typed[kind]))
  const submit = () =>
    save.run({
      ...price,
      model,
      input: Number(typed.input),
      cached: Number(typed.cached),
      output: Number(typed.output),
      half_off_peak: halfOffPeak,
    })
  const takeBack = async () => {
    if (await forget.run({ model: price.model })) onClose()
  }
  return (
    <Confirm
      title={t('price.title', { currency: t(`currency.${price.currency}`) })}
      label={t('save')}
      action={save}
      onConfirm={complete && submit}
      onClose={onClose}
      actions={price.own && <Button onClick={takeBack}>{t('price.forget')}</Button>}
    >
      <Field label={t('price.model')} hint={t('price.model.text')}>
        <Input value={model} readOnly={price.model !== ''} onChange={(_, data) => setModel(data.value)} />
      </Field>
      <div className="fields">
        {kinds.map((kind) => (
          <Field key={kind} label={t(kind)} validationMessage={isAmount(typed[kind]) ? undefined : t('price.invalid')}>
            <Input inputMode="decimal" value={typed[kind]} onChange={(_, data) => setTyped({ ...typed, [kind]: data.value })} />
          </Field>
        ))}
      </div>
      <Checkbox label={t('price.half')} checked={halfOffPeak} onChange={() => setHalfOffPeak(!halfOffPeak)} />
      <p className="quiet small">{t('price.zero')}</p>
      <Outcome of={forget} />
    </Confirm>
  )
}
