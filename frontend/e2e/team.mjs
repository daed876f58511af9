// A merge that stops at the index, and a save past hooks, in either language.
import { execFileSync, spawnSync } from 'node:child_process'
import { appendFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { button, confirm, dialog, facts, inspect, journey, see, text, visit } from './kit.mjs'

const git = (...args) => execFileSync('git', ['-C', facts.root, ...args])
const hook = (script) => writeFileSync(join(facts.root, '.git/hooks/commit-msg'), `#!/bin/sh\n${script}\n`, { mode: 0o755 })
const look = (name) => inspect(`${name}-${facts.language}`)
const combineButton = button(text('git.json', 'action.combine_indexes'))
const saveButton = button(text('steps', 'git.confirm'), dialog)

async function combine() {
  await combineButton.click()
  await see('.aoci/baseline.json', dialog)
  await look('combine')
  await confirm(text('steps', 'combine.confirm'))
  await see(text('project', 'combined.finish'))
}

await journey(async () => {
  await visit('/project/shop')
  spawnSync('git', ['-C', facts.root, 'merge', 'theirs']) // It ends in the conflict.
  await combineButton.waitFor()
  await look('conflict')
  await combine()
  await look('combined')
  await button(text('project', 'combined.undo')).click()
  await combine()
  git('commit', '--no-edit')
  await button(text('project', 'combined.undo')).waitFor({ state: 'detached' })

  appendFileSync(join(facts.root, '.aoci/config.json'), '\n')
  git('add', '.aoci/config.json')
  await button(text('project', 'save_to_git')).click()
  hook('echo "Touch your key"; sleep 600')
  await saveButton.click()
  await see('Touch your key', dialog)
  await button(text('ui', 'cancel'), dialog).click()
  await see(text('common.json', 'error.cancelled'), dialog)

  hook('grep -q SHOP- "$1" && echo "Ticket found" || { echo "<b>Name a ticket</b>"; exit 1; }')
  await saveButton.click()
  await see(text('git.json', 'error.git_hook_refused', { hook: 'commit-msg' }), dialog)
  await see('<b>Name a ticket</b>', dialog)
  await look('save-refused')
  await dialog.getByRole('textbox').fill('SHOP-1 Update the index')
  await saveButton.click()
  await see(text('steps', 'git.saved'), dialog)
  await see('Ticket found', dialog)
  await look('saved')
})
