import { fillSource } from './database-form.mjs'
import { button, confirm, dialog, facts, inspect, journey, row, see, visit } from './kit.mjs'

await journey(async () => {
  await row('shop').waitFor()
  await visit('/project/shop/databases')
  await fillSource({ ...facts.small, password: 'wrong' })
  await button('Test').click()
  await dialog.getByRole('alert').waitFor()
  await inspect('database-form')
  await dialog.getByLabel('Password', { exact: true }).fill(facts.small.password)
  await button('Test').click()
  await see('The account sees 2 tables', dialog)
  const { user, host, port, database } = facts.small.settings
  await dialog.getByText('Paste a connection string').click()
  await dialog
    .getByLabel('Connection string', { exact: true })
    .fill(`postgres://${user}:${encodeURIComponent(facts.small.password)}@${host}:${port}/${database}`)
  await button('Save and read the tables').click()
  await see('public.orders', dialog)
  await confirm('Accept these tables')
  await button('Update the index').or(button('Continue building')).waitFor()
})
