import { button, inspect, journey, see } from './kit.mjs'

await journey(async () => {
  await button('Next').click()
  await button('Accept and install').click()
  await button('Replace it').waitFor()
  await inspect('install-foreign')
  await button('Replace it').click()
  await see('aoci is ready')
})
