import { Button, Spinner } from '@fluentui/react-components'
import { BrainCircuitRegular, LightbulbRegular, MoneyRegular } from '@fluentui/react-icons'
import { useState } from 'react'
import { useChangeSettings, useRead } from '../api/hooks'
import type { ModelListedModel, StoreModelChoice } from '../api/types.gen'
import { useView } from '../api/view'
import { dotted } from '../i18n/format'
import { SelectSetting } from '../settings/fields'
import { LineFault, LineOutcome } from '../ui/feedback'
import { Line, Section } from '../ui/layout'
import { Prices } from './Prices'
import { t } from './texts'

// Every field is named, because a change leaves alone what it does not name.
const choiceOf = (offer?: StoreModelChoice, reasoning_effort = '') => ({
  jobs: { model: { provider: offer?.provider ?? '', model: offer?.model ?? '', reasoning_effort } },
})
const keyOf = ({ provider, model }: StoreModelChoice) => (model ? JSON.stringify([provider, model]) : '')

/** The part of Settings on the model for jobs, and on prices. */
export function JobSettings() {
  const { jobs } = useView().settings
  return (
    <Section title={t('settings')}>
      <ModelLines chosen={jobs.model} />
      <SelectSetting
        icon={<MoneyRegular />}
        title={t('currency')}
        options={{ '': t('currency.language'), CNY: t('currency.CNY'), USD: t('currency.USD') }}
        value={jobs.currency}
        patch={(currency) => ({ jobs: { currency } })}
      />
      <Prices />
    </Section>
  )
}

/** Listing the models starts DSH, so it waits for a click. */
function ModelLines({ chosen }: { chosen: StoreModelChoice }) {
  const [choosing, setChoosing] = useState(false)
  const listing = useRead('dsh.models', {}, { enabled: choosing, costly: true })
  const change = useChangeSettings()
  if (listing.data) return <ModelSelects chosen={chosen} offers={listing.data.offers ?? []} />
  const inForce = dotted([chosen.model, chosen.reasoning_effort])
  return (
    <>
      <Line icon={<BrainCircuitRegular />} title={t('model')} text={inForce || t('model.dsh')}>
        {listing.fetching && <Spinner size="tiny" aria-label={t('asking')} />}
        {chosen.model && <Button onClick={() => change.run(choiceOf())}>{t('model.reset')}</Button>}
        {!choosing && <Button onClick={() => setChoosing(true)}>{t('model.choose')}</Button>}
      </Line>
      <LineFault of={listing} />
      <LineOutcome of={change} />
    </>
  )
}

function ModelSelects({ chosen, offers }: { chosen: StoreModelChoice; offers: ModelListedModel[] }) {
  const offerAt = (key: string) => offers.find((offer) => keyOf(offer) === key)
  const oneProvider = offers.every((offer) => offer.provider === offers[0]?.provider)
  const models: Record<string, string> = { '': t('model.dsh') }
  for (const offer of offers) models[keyOf(offer)] = oneProvider ? offer.name : `${offer.name} (${offer.provider_name})`
  models[keyOf(chosen)] ??= t('model.unlisted', { model: chosen.model })
  const efforts = offerAt(keyOf(chosen))?.efforts ?? []
  return (
    <>
      <SelectSetting
        icon={<BrainCircuitRegular />}
        title={t('model')}
        text={t('model.text')}
        options={models}
        value={keyOf(chosen)}
        patch={(key) => choiceOf(offerAt(key))}
      />
      {efforts.length > 0 && (
        <SelectSetting
          icon={<LightbulbRegular />}
          title={t('effort')}
          text={t('effort.text')}
          options={{ '': t('effort.default'), ...Object.fromEntries(efforts.map(({ id, name }) => [id, name])) }}
          value={chosen.reasoning_effort ?? ''}
          patch={(effort) => choiceOf(chosen, effort)}
        />
      )}
    </>
  )
}
