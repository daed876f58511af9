// The unit tests run without a browser. These are the globals that the window's modules touch as they load.
import { vi } from 'vitest'

vi.stubGlobal('location', { hash: '' })
vi.stubGlobal('addEventListener', () => {})
vi.stubGlobal('navigator', { language: 'en-US' })
vi.stubGlobal('document', { documentElement: {} })
