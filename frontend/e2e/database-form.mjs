import { button, dialog } from './kit.mjs'

export async function fillSource({ settings, password }) {
  await button('Add a database').click()
  const fields = {
    Host: settings.host,
    Port: settings.port,
    Database: settings.database,
    User: settings.user,
    Password: password,
    'Name in the index': settings.id,
  }
  for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label, { exact: true }).fill(String(value))
}
