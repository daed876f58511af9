// The cases that the pinned DSH cannot show: other releases' shapes, and hooks that are gone.
import assert from 'node:assert/strict'
import childProcess from 'node:child_process'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import os from 'node:os'
import path from 'node:path'
import { test } from 'node:test'
import { apply } from './bridge.mjs'

const ALL_SERVICES = ['systemPrompt', 'tools', 'llm', 'agents']

/**
 * Loads the bridge into a host of the later shape, with the projects "one" and "two": its prompt
 * assembly has no tools, its sessions have no list of events, and a conversation can move.
 */
function host(t, { services = ALL_SERVICES, untested = true } = {}) {
  const dataDir = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'bridge-')))
  t.after(() => fs.rmSync(dataDir, { recursive: true }))
  const folder = (...parts) => {
    fs.mkdirSync(path.join(dataDir, ...parts), { recursive: true })
    return path.join(dataDir, ...parts)
  }
  const projects = ['one', 'two'].map(slug => ({ slug, root: folder(slug), entry: 'shared' }))
  const write = (file, text) => fs.writeFileSync(path.join(dataDir, file), text)
  const list = changed => write('projects.json', JSON.stringify({ format: 1, projects: changed }))
  list(projects)
  const hooks = {}, agents = new Map(), registry = { tools: [] }, undo = []
  const listeners = {}
  const provided = { agents, profileContext: { name: 'web' }, workingDirectory: { get: session => session.movedTo ?? session.header.cwd } }
  const ctx = {
    inject: ([service], start) => services.includes(service) && start(ctx),
    get: service => provided[service],
    effect: start => undo.push(start()),
    on(name, listener) {
      listeners[name] = [...listeners[name] ?? [], listener]
      // Where the last argument is a function, it leads on to the next listener, as in DSH.
      hooks[name] = (...args) => typeof args.at(-1) === 'function'
        ? listeners[name].reduceRight((next, each) => () => each(...args.slice(0, -1), next), args.at(-1))()
        : listeners[name].forEach(each => each(...args))
    },
    tools: { schemas: () => registry.tools.map(name => ({ name })) },
    systemPrompt: { section: ({ text }) => { hooks.section = text } },
  }
  const restart = () => {
    for (const name of Object.keys(listeners)) delete listeners[name]
    apply(ctx, { dataDir, program: path.join(dataDir, 'no-such-program'), untested })
  }
  restart()
  const agentIn = (cwd, id = `session-${agents.size + 1}`) => {
    const masks = new Set()
    const restrict = mask => {
      assert.ok(mask.deny.length > 0 && mask.deny.every(name => registry.tools.includes(name)), 'DSH refuses such a mask')
      masks.add(mask)
      return () => masks.delete(mask)
    }
    const visible = () => registry.tools.filter(name => ![...masks].some(mask => mask.deny.includes(name)))
    agents.set(id, { session: { id, header: { cwd } }, ctx: { tools: { restrict } }, visible })
    return agents.get(id)
  }
  const why = () => Object.values(JSON.parse(fs.readFileSync(path.join(dataDir, 'bridge.json'))).parts).map(part => part.why)
  const offered = (cwd, ...names) => {
    registry.tools = names
    const agent = agentIn(cwd)
    hooks['session/event'](agent.session, { type: 'turn/start' })
    return agent.visible()
  }
  const step = async agent => (await hooks['agent/pre-step']({ agent }, async () => ({ kind: 'enter', messages: [] }))).messages
  return { hooks, projects, folder, write, list, agentIn, why, offered, step, registry, restart, undo }
}

function addWorktree(repository, root) {
  const git = (...args) => execFileSync('git', ['-C', repository, '-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', ...args])
  git('init', '--quiet')
  git('commit', '--quiet', '--allow-empty', '--message', 'Begin')
  git('worktree', 'add', '--quiet', '--detach', root)
  return root
}

const RULES = 'mcp__aoci-tray__aoci_rules'

test('on an untested release only the switch starts the parts that alter messages', t => {
  const off = host(t, { untested: false })
  assert.deepEqual(off.why(), ['available', 'available', 'untested', 'untested', 'available', 'available', 'untested'])
  assert.deepEqual(Object.keys(off.hooks), ['section', 'agent/disposed', 'session/event', 'tools/pre-execute', 'tools/result', 'system-prompt/assemble'])
  assert.deepEqual(host(t).why(), ['available', 'available', 'switched_on', 'switched_on', 'available', 'available', 'switched_on'])
})

test('a file yet to be made, behind a link into another project, names that project', t => {
  const { hooks, projects: [one, two], agentIn } = host(t)
  fs.symlinkSync(two.root, path.join(one.root, 'link'), 'junction')
  const decide = (...parts) =>
    hooks['tools/pre-execute']({ name: RULES, arguments: { project: path.join(one.root, ...parts) }, agent: agentIn(one.root) }, () => ({ kind: 'allow' })).kind
  assert.deepEqual([decide('link'), decide('link', 'new', 'a.go'), decide('new', 'a.go')], ['deny', 'deny', 'allow'])
})

test('each part starts or not by its own hook', t => {
  assert.deepEqual(host(t, { services: ['tools', 'agents'] }).why(), ['no_hook', 'available', 'no_hook', 'switched_on', 'available', 'no_hook', 'switched_on'])
  for (const config of [undefined, null, {}, { dataDir: path.join(os.tmpdir(), 'no', 'such', 'folder') }]) {
    assert.doesNotThrow(() => apply({}, config))
  }
})

test('index text leaves a summary request in the later shape, and the originals stay whole', t => {
  const call = (id, name, args) => ({ role: 'assistant', source: { kind: 'model', replayState: args }, content: [{ type: 'tool-call', id, name, arguments: args }] })
  const result = (toolCallId, text) => ({ role: 'tool', toolCallId, content: [{ type: 'text', text }] })
  const messages = [
    call('a', 'mcp__aoci-one__aoci_overview', '{}'), result('a', 'INDEX'),
    call('b', 'mcp__aoci-tray__aoci_update_entry', '{"new_entry":"INDEX"}'), result('b', 'applied'),
    call('c', 'pwsh', '{"command":"& \'x.exe\' call aoci_overview"}'), result('c', 'INDEX'),
    call('d', 'read', '{"file_path":"aoci.code.txt"}'), result('d', 'INDEX'),
    call('e', 'read', '{"file_path":"main.go"}'), result('e', 'SOURCE'),
    { role: 'system', content: 'plain text' },
  ]
  const before = structuredClone(messages)
  const { hooks } = host(t)
  const summary = { purpose: 'compaction', messages }, chat = { messages }
  for (const request of [summary, chat]) assert.equal(hooks['llm/stream'](request, () => 'stream'), 'stream')
  assert.doesNotMatch(JSON.stringify(summary), /INDEX/)
  assert.match(summary.messages[1].content[0].text, /AOCI receipt/)
  assert.deepEqual(summary.messages.slice(8), before.slice(8))
  assert.deepEqual(chat.messages, before)
})

test('a shape that it does not know passes through, and is reported', async t => {
  const { hooks, why, agentIn, folder, registry } = host(t)
  const frozen = Object.freeze({ purpose: 'compaction', messages: [] }), decision = { kind: 'enter' }
  assert.equal(hooks.section({ agent: {} }), '')
  registry.tools = undefined
  hooks['session/event'](agentIn(folder('one')).session, { type: 'turn/start' })
  assert.equal(hooks['llm/stream'](frozen, () => 'stream'), 'stream')
  assert.equal(await hooks['agent/pre-step']({ agent: {} }, async () => decision), decision)
  hooks['tools/result']({ name: 'bash' }, undefined)
  assert.equal(await hooks['system-prompt/assemble']({}, { agent: {} }, async () => decision), decision)
  assert.deepEqual(why(), Array(7).fill('failed'))
})

test('a folder has the tools of the project that it lies in, as the list is now', t => {
  const { offered, folder, list, write, projects } = host(t)
  const tools = ['bash', RULES, 'mcp__aoci-two__aoci_rules', 'mcp__aoci-mine__aoci_rules']
  const inside = ['bash', RULES, 'mcp__aoci-mine__aoci_rules'], outside = ['bash', 'mcp__aoci-mine__aoci_rules']
  assert.deepEqual(offered(folder('one', 'src'), ...tools), inside)
  assert.deepEqual(offered(folder('two'), ...tools), ['bash', ...tools.slice(2)])
  assert.deepEqual(offered(folder('one-more'), ...tools), outside)
  folder('one', 'nested', '.git')
  assert.deepEqual(offered(folder('one', 'nested', 'src'), ...tools), outside)
  folder('one', 'worktree')
  write('one/worktree/.git', 'gitdir: elsewhere')
  assert.deepEqual(offered(folder('one', 'worktree'), ...tools), outside)

  list([...projects, { slug: 'more', root: folder('one-more') }])
  assert.deepEqual(offered(folder('one-more'), ...tools), inside)
  write('projects.json', '\0\0')
  assert.deepEqual(offered(folder('one-more'), ...tools), inside, 'a damaged list changes nothing')
  write('projects.json', '\ufeff' + JSON.stringify({ projects: [{ ...projects[0], paused: true }, projects[1]] }, null, 2).replaceAll('\n', '\r\n'))
  assert.deepEqual(offered(folder('one'), ...tools), outside)
})

test('a project that is for other profiles is no project here', t => {
  const { offered, list, projects: [one, two] } = host(t)
  list([{ ...one, profiles: ['headless'] }, { ...two, profiles: ['web'] }])
  assert.deepEqual([offered(one.root, RULES), offered(two.root, RULES)], [[], [RULES]])
})

test('tools, section and refusals follow a conversation into a worktree and back', t => {
  const { hooks, agentIn, folder, write, registry, undo, why } = host(t)
  registry.tools = ['bash', RULES]
  const agent = agentIn(folder('one')), worktree = addWorktree(folder('one'), folder('one', 'worktree'))
  const stranger = folder('one', 'stranger')
  write('one/stranger/.git', 'gitdir: ../.git/worktrees/worktree')
  const after = movedTo => {
    agent.session.movedTo = movedTo
    hooks['session/event'](agent.session, { type: 'step/end' })
    const { kind } = hooks['tools/pre-execute']({ name: RULES, arguments: { project: 'one' }, agent }, () => ({ kind: 'allow' }))
    return [agent.visible(), kind, hooks.section({ agent }).match(/project "(\w+)"/)?.[1]]
  }
  assert.deepEqual(after(worktree), [['bash', RULES], 'deny', 'one'])
  assert.ok(hooks.section({ agent }).includes(`project ${JSON.stringify(worktree)}`))
  assert.deepEqual(after(stranger), [['bash'], 'deny', undefined])
  assert.deepEqual(after(folder('two')), [['bash', RULES], 'deny', 'two'])
  assert.deepEqual(after(folder('one')), [['bash', RULES], 'allow', 'one'])
  assert.equal(why()[1], 'available')

  after(stranger)
  for (const dispose of undo) dispose()
  assert.deepEqual(agent.visible(), ['bash', RULES], 'switching the bridge off gives the tools back')
})

test('a worktree reaches its own index and never the main folder\'s', t => {
  const { hooks, agentIn, folder, list, offered, write, projects: [one] } = host(t)
  const DIRECT = 'mcp__aoci-one__aoci_rules'
  const tree = addWorktree(one.root, folder('树 tree')), sibling = addWorktree(one.root, folder('sibling'))
  const verdict = (from, name, project) =>
    hooks['tools/pre-execute']({ name, arguments: { project }, agent: agentIn(from) }, () => ({ kind: 'allow' }))
  list([{ ...one, entry: 'direct' }])
  write('states.json', JSON.stringify({ projects: { one: { state: 'aligned' } } }))

  assert.deepEqual(offered(tree, RULES, DIRECT), [RULES])
  assert.doesNotMatch(hooks.section({ agent: agentIn(tree) }), /aligned|aoci-one/)
  assert.equal(verdict(tree, RULES, path.join(tree, 'src')).kind, 'allow')
  for (const [name, project] of [[RULES, 'one'], [RULES, one.root], [RULES, sibling], [DIRECT]]) {
    assert.ok(verdict(tree, name, project).reason.includes(JSON.stringify(tree)), `${name} ${project}`)
  }
  assert.equal(verdict(one.root, RULES, tree).kind, 'deny')

  list([one, { slug: 'own', root: tree, paused: true }])
  assert.deepEqual([offered(tree, RULES), offered(sibling, RULES)], [[], [RULES]])
  list([{ slug: 'own', root: tree }])
  assert.match(hooks.section({ agent: agentIn(sibling) }), /worktree of the AOCI project "own"/)
  list([{ ...one, paused: true }])
  assert.deepEqual(offered(tree, RULES), [])
})

test('the section stays the same within a conversation', t => {
  const { hooks, agentIn, folder, write } = host(t)
  const agent = agentIn(folder('one'))
  const first = hooks.section({ agent })
  write('states.json', JSON.stringify({ projects: { one: { state: 'needs_index', entries: 2, files: 9 } } }))
  assert.equal(hooks.section({ agent }), first)
  assert.match(hooks.section({ agent: agentIn(folder('one')) }), /2 of 9/)
})

test('a reload outlives a restart, comes once, and cannot go round in circles', async t => {
  const { hooks, agentIn, folder, step, restart } = host(t)
  const reopened = () => {
    restart()
    return agentIn(folder('one'), 'session-1')
  }
  hooks['session/event'](reopened().session, { seq: 1, type: 'compaction/summary' })
  assert.equal((await step(reopened())).length, 1, 'asked for, but DSH ends before it logs the message')
  assert.deepEqual(await step(agentIn(folder('one'), 'another')), [])
  const resumed = reopened()
  const [message] = await step(resumed)
  assert.match(message.content[0].text, /refresh_event_id "session-1-1"/)
  assert.equal(message.source.kind, 'plugin:aoci-tray-bridge')
  hooks['session/event'](resumed.session, { seq: 2, type: 'user/message', data: message })
  assert.deepEqual(await step(reopened()), [])

  const agent = agentIn(folder('one'))
  let seq = 0
  const after = async type => {
    hooks['session/event'](agent.session, { seq: seq++, type })
    return (await step(agent)).length
  }
  const reloads = []
  for (const type of ['compaction/prune', 'step/end', 'compaction/prune', 'compaction/summary', 'compaction/summary', 'compaction/summary', 'turn/start']) {
    reloads.push(await after(type))
  }
  assert.deepEqual(reloads, [1, 0, 0, 1, 1, 0, 1])
})

test('only a changed command that cures a failure is kept, and only on request', t => {
  const { hooks, agentIn, list, projects: [one] } = host(t)
  const kept = answering(t)
  // A command that begins with "!" fails.
  const after = (...commands) => {
    const agent = agentIn(one.root)
    kept.length = 0
    for (const command of commands) {
      const text = command.startsWith('!') ? 'no\n[exit code: 1]' : 'fine'
      hooks['tools/result']({ name: 'pwsh', arguments: { command: command.replace('!', '') }, agent }, { content: [{ text }] })
    }
    return kept.map(({ failed, worked }) => `${failed} -> ${worked}`)
  }
  for (const choice of [{ notes: 'team' }, { notes: 'off', note_commands: true }]) {
    list([{ ...one, ...choice }])
    assert.deepEqual(after('!npm test', 'npm test -- --run'), [])
  }
  list([{ ...one, notes: 'team', note_commands: true }])
  assert.deepEqual(after('!npm test', 'cat package.json', '!npm test --ci', 'pnpm test', 'pnpm test'), ['npm test -> pnpm test'])
  assert.deepEqual(after('!npm test', 'npm test'), [])
  assert.deepEqual(after('!cd web && grep a b', 'grep c b'), [])
  assert.deepEqual(after('!cd web && make', 'cd web && git pull'), [])
  assert.deepEqual(after('!npm test', 'a', 'b', 'c', 'd', 'e', 'pnpm test'), [])
})

test('a draft that is refused is reported', async t => {
  const { hooks, agentIn, list, why, projects: [one] } = host(t)
  list([{ ...one, notes: 'private', note_commands: true }])
  answering(t, new Error('no room for more notes'))
  const agent = agentIn(one.root)
  hooks['tools/result']({ name: 'bash', arguments: { command: 'npm test' }, agent }, { content: [{ text: '[exit code: 1]' }] })
  hooks['tools/result']({ name: 'bash', arguments: { command: 'pnpm test' }, agent }, { content: [{ text: 'fine' }] })
  assert.equal(why()[4], 'available')
  await new Promise(resolve => setImmediate(resolve))
  assert.equal(why()[4], 'failed')
})

test('a program that is gone is reported, and does not end DSH', async t => {
  const { hooks, agentIn, list, why, projects: [one] } = host(t)
  list([{ ...one, notes: 'private', note_commands: true }])
  const agent = agentIn(one.root)
  hooks['tools/result']({ name: 'bash', arguments: { command: 'npm test' }, agent }, { content: [{ text: '[exit code: 1]' }] })
  hooks['tools/result']({ name: 'bash', arguments: { command: 'pnpm test' }, agent }, { content: [{ text: 'fine' }] })
  await new Promise(resolve => setImmediate(resolve))
  assert.equal(why()[4], 'failed')
})

/** Stands in for our program. Each call takes the next answer, and an Error is a failure. */
function answering(t, ...answers) {
  const inputs = []
  t.mock.method(childProcess, 'execFile', (_program, _args, _options, done) => {
    const answer = answers.shift()
    setImmediate(() => answer instanceof Error ? done(answer, '', '') : done(null, answer, ''))
    return { stdin: { on() {}, end: text => inputs.push(JSON.parse(text)) } }
  })
  syncBuiltinESMExports()
  t.after(() => {
    t.mock.restoreAll()
    syncBuiltinESMExports()
  })
  return inputs
}

test('only a project that chose the brief gets it, and without it the model is told to ask', async t => {
  const { hooks, agentIn, list, step, projects: [one, two] } = host(t)
  list([{ ...one, reading: 'brief' }, two])
  const asked = answering(t, 'BRIEF', new Error('gone'))
  const assemble = agent => {
    const assembly = { sections: [{ name: 'aoci-tray-bridge', text: hooks.section({ agent }) }], variables: {} }
    return hooks['system-prompt/assemble'](assembly, { agent }, async () => assembly)
  }
  const agent = agentIn(one.root)
  await assemble(agent)
  assert.equal((await assemble(agent)).variables.aoci_brief, 'BRIEF')
  assert.match((await assemble(agentIn(two.root))).sections[0].text, /Read aoci_rules and aoci_overview/)
  assert.equal(asked.length, 1)
  assert.match((await assemble(agentIn(one.root))).sections[0].text, /call aoci_brief first[^{]*$/)

  hooks['session/event'](agent.session, { seq: 1, type: 'compaction/summary' })
  assert.match((await step(agent))[0].content[0].text, /do not read aoci_overview/)
})

test('a notice outlasts a cancelled step, and own work a failed look', async t => {
  const { hooks, agentIn, projects: [one] } = host(t)
  const asked = answering(t, new Error('busy'), 'NEWS', '', '')
  const agent = agentIn(one.root)
  const turn = async () => {
    hooks['session/event'](agent.session, { type: 'turn/start' })
    return (await hooks['agent/pre-step']({ agent }, async () => ({ kind: 'enter', messages: ['typed'] }))).messages.slice(1)
  }
  hooks['tools/pre-execute']({ name: 'edit', agent }, () => {})
  hooks['tools/result']({ name: 'edit', agent }, {})
  assert.deepEqual(await turn(), [])
  const [notice] = await turn()
  assert.equal(notice.content[0].text, 'NEWS')
  assert.deepEqual(await turn(), [notice])
  hooks['session/event'](agent.session, { type: 'user/message', data: notice })
  assert.deepEqual(await turn(), [])
  assert.deepEqual(asked.map(({ working }) => working.length), [1, 1, 0, 0])
})
