import { expect, test } from 'vitest'
import { changeBetween, isEmpty, withLeftOut } from './wish'

const saved = { folders: ['docs/old', 'docs/hr'], files: ['go.sum'], private: ['docs/hr'], testsNeedNoReview: false }

test('the saved scope is no change', () => {
  expect(isEmpty(changeBetween(saved, saved))).toBe(true)
})

test('leaving a parent out takes none of its children in', () => {
  expect(changeBetween(saved, withLeftOut(saved, saved, ['docs']))).toMatchObject({ leave_out: ['docs'], take_in: [], searchable: [] })
})

test('a folder that comes back whole leaves its private part out', () => {
  expect(changeBetween(saved, withLeftOut(saved, saved, []))).toMatchObject({ take_in: ['docs/old'], searchable: [] })
})
