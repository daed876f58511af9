import { expect, test } from 'vitest'
import { amend, choose, chosen, noteRepository, subfoldersOf, unchoose } from './chosen'

test('two folders of one repository become one choice, which keeps what was unticked', () => {
  choose(['/shop/web', '/shop/api', '/blog'])
  noteRepository('/shop/web', '/shop', 'web')
  amend('/shop/web', { exclude: ['docs'] })
  noteRepository('/shop/api', '/shop', 'api')
  noteRepository('/blog', '/blog', '')
  choose(['/shop/api'])
  expect(chosen.get().map((choice) => [choice.root, subfoldersOf(choice), choice.exclude])).toEqual([
    ['/shop', ['web', 'api'], ['docs']],
    ['/blog', [], undefined],
  ])
  unchoose('/shop/api')
  expect(chosen.get().map(({ path }) => path)).toEqual(['/blog'])
})
