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
  await see('The account sees 3 tables', dialog)
  const { user, host, port, database } = facts.small.settings
  await dialog.getByText('Paste a connection string').click()
  await dialog.getByLabel('Kind').selectOption('mysql')
  await dialog.getByLabel('Connection string', { exact: true }).fill(`psql 'postgres://${user}@${host}:${port}/${database}'`)
  await dialog.getByLabel('Password', { exact: true }).fill(facts.small.password)
  await inspect('database-pasted')
  await dialog.getByLabel('Password', { exact: true }).press('Enter')
  await see('public.orders', dialog)
  await see('aoci cannot take their names: 订单明细', dialog)
  await inspect('database-left-out')
  await confirm('Accept these tables')
  await button('Update the index').or(button('Continue building')).waitFor()
})
