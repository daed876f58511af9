import { writeFileSync } from 'node:fs'
import { button, confirm, dialog, facts, inspect, journey, picture, row, see, tab, visit } from './kit.mjs'

await journey(async () => {
  await row('shop').waitFor()
  await visit('/project/shop/update')
  await see('spends the quota of', dialog)
  await see('cart.go', dialog)
  await inspect('job')
  await confirm('Close')

  await button('Update the index').click()
  await confirm('Start')
  await see('DSH is writing entries')
  await picture('job-running')
  writeFileSync(facts.goAhead, '')
  await see('Nothing has changed')
  await tab('History')
  await see('Update run by us')
})
