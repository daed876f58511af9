import { button, confirm, dialog, inspect, journey, picture, row, see, tab, visit } from './kit.mjs'

await journey(async () => {
  await row('shop').waitFor()
  await visit('/project/shop/update')
  await see('spends the quota of', dialog)
  await see('cart.go', dialog)
  await inspect('job')
  await confirm('Close')

  await button('Update the index').click()
  await confirm('Start')
  await see('DSH has written')
  await picture('job-running')
  await see('Nothing has changed')
  await tab('History')
  await see('Update run by us')
})
