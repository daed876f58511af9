import { expect, test } from 'vitest'
import { money, moneyOf, priced } from './figures'

test('a small amount does not read as free, and no price shows no money', () => {
  expect(money({ amount: 0.0004, currency: 'USD' })).toBe('<$0.01')
  expect(money({ amount: 12.346, currency: 'CNY' })).toBe('¥12.35')
  expect(priced(4200, undefined)).toBe('4.2K tokens')
})

test('a total says when some of its tokens have no price', () => {
  expect(moneyOf({ money: { amount: 1, currency: 'USD' }, unpriced: 5 } as never)).toBe('At least $1.00')
})
