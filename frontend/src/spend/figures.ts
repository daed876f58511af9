import type { SpendTotal, StoreMoney, StoreRun } from '../api/types.gen'
import { number, roughly } from '../i18n/format'
import { locale } from '../i18n/translate'
import { t } from './texts'

const cent = 0.01

/** An amount that is worked out from prices. One below a cent must not read as free. */
export function money({ amount, currency }: StoreMoney) {
  const written = (value: number) => value.toLocaleString(locale(), { style: 'currency', currency, currencyDisplay: 'narrowSymbol' })
  return amount > 0 && amount < cent ? `<${written(cent)}` : written(amount)
}

/** Tokens, with their money where there is a price. */
export function priced(tokens: number, price: StoreMoney | undefined) {
  const counted = t('tokens', { tokens: roughly(tokens) })
  return price ? t('with_money', { tokens: counted, money: money(price) }) : counted
}

/** A total's money, which is only a floor while some of its models have no price. */
export function moneyOf(total: SpendTotal) {
  if (!total.money) return undefined
  return total.unpriced > 0 ? t('at_least', { money: money(total.money) }) : money(total.money)
}

/** What a job took, as rows for Facts. */
export function spendingFacts(run: StoreRun): Array<[string, string | undefined]> {
  if (!run.tokens) return []
  // The jobs of early releases have a total alone.
  if (!run.input_tokens) return [[t('all_tokens'), number(run.tokens)]]
  return [
    [t('input'), number(run.input_tokens)],
    [t('cached'), number(run.cached_tokens ?? 0)],
    [t('output'), number(run.output_tokens ?? 0)],
    [t('cost'), run.money && money(run.money)],
  ]
}
