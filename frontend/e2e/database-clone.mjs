import { button, confirm, dialog, facts, inspect, journey, row, see, visit } from './kit.mjs'

await journey(async () => {
  await row('clone').waitFor()
  await visit('/project/clone/databases')
  await see('Not connected on this computer')
  await inspect('database-clone')
  await button('Remove').click()
  await confirm('Remove')
  await see('Removed; its tables stay in the index')
  await see('Up to date')

  await button('Connect').click()
  const { host, port, user } = facts.small.settings
  for (const [label, value] of Object.entries({ Host: host, Port: port, User: user, Password: facts.small.password }))
    await dialog.getByLabel(label, { exact: true }).fill(String(value))
  await dialog.getByLabel('Password', { exact: true }).press('Enter')
  await see('0 new, 1 changed', dialog)
  await confirm('Accept these tables')
  await button('Edit').click()
  await see('Enter it again', dialog)
  await inspect('database-edit')
})
