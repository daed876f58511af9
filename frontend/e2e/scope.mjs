import { button, confirm, dialog, inspect, journey, row, see } from './kit.mjs'

await journey(async () => {
  await button('Review the edit', row('shop')).click()
  await see('Files that leave it', dialog)
  await inspect('step-scope')
  await confirm('Apply the edit')
  await see('Up to date', row('shop'))
})
