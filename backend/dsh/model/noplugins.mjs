// Node loads this before DSH. The plugins that its address names then do nothing.
// It is for a row without an id, which no patch can switch off.
import module from 'node:module'

const plugins = new URL(import.meta.url).searchParams.getAll('plugin')

// An older Node has no such hooks. The job must work there all the same.
module.registerHooks?.({
  resolve(name, context, resolveAsUsual) {
    const found = resolveAsUsual(name, context)
    if (!plugins.includes(name)) return found
    // The other exports stay, since another plugin may import them.
    const source = `export * from ${JSON.stringify(found.url)}; export function apply() {}`
    return { url: `data:text/javascript,${encodeURIComponent(source)}`, format: 'module' }
  },
})
