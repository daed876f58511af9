import { expect, test } from 'vitest'
import { winner } from './once'

test('a fault is shown where it can be acted on, and in a toast only as a last resort', () => {
  const claims = [
    { id: 'toast', subject: 'lost', place: 'toast' },
    { id: 'first', subject: 'lost', place: 'note' },
    { id: 'second', subject: 'lost', place: 'note' },
    { id: 'repair', subject: 'lost', place: 'note with buttons' },
    { id: 'other', subject: 'busy', place: 'toast' },
  ]
  expect(winner(claims, 'lost')).toBe('repair')
  expect(winner(claims.slice(0, 3), 'lost')).toBe('first')
  expect(winner(claims, 'busy')).toBe('other')
})
