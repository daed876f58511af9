import { QueryClientProvider } from '@tanstack/react-query'
import { createRoot } from 'react-dom/client'
import { signIn } from './api/client'
import { queries } from './api/hooks'
import { detectNative } from './api/native'
import { follow } from './api/view'
import './ui/ui.css'
import { App } from './shell/App'

signIn()
void follow()
void detectNative()

// A browser would leave the page to show a dropped file.
for (const name of ['dragover', 'drop'] as const) {
  addEventListener(name, (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault())
}

createRoot(document.getElementById('root')!).render(
  <QueryClientProvider client={queries}>
    <App />
  </QueryClientProvider>,
)
