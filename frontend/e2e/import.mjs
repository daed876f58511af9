import { button, confirm, dialog, inspect, journey, page, see, tab, visit } from './kit.mjs'

await journey(async () => {
  await see('Welcome to AOCI Tray')
  await visit('/add')
  await page.getByRole('checkbox', { name: 'legacy' }).check()
  await button('Trust this folder').click()
  await see('changes your Git settings', dialog)
  await confirm('Trust this folder')
  await see('It has an index already')
  await inspect('add-import')
  await button('Add the project').click()

  await button('Lower the size').click()
  await button('Lower the size').waitFor({ state: 'detached' })
  await tab('Connection')
  await page.getByRole('slider').first().press('Home')
  const saved = page.waitForResponse('**/api/result_size.set')
  await button('Save').click()
  await saved
  await page.getByLabel('Kind of connection').selectOption('direct')
  await see('DSH runs aoci by itself here')

  await visit('/diagnostics')
  await button('Save to Downloads').click()
  await see('aoci-tray-support')

  // A page without the token shows why, and none of the projects.
  await page.evaluate(() => sessionStorage.clear())
  await page.reload()
  await page.getByRole('alert').waitFor()
  await page.getByRole('navigation').waitFor({ state: 'detached' })
})
