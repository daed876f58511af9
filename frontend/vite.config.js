import { defineConfig } from 'vite'

export default defineConfig({
  test: { include: ['src/**/*.test.ts'], setupFiles: ['e2e/globals.mjs'], isolate: false },
  build: {
    target: 'es2022',
    modulePreload: { polyfill: false },
    // The files come from this computer, never over a network.
    chunkSizeWarningLimit: 700,
    rolldownOptions: {
      // Fluent UI marks each of its files "use client", which means nothing outside a server.
      onwarn: (warning, report) => warning.code !== 'MODULE_LEVEL_DIRECTIVE' && report(warning),
    },
  },
})
