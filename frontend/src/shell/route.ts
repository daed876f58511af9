import { cell } from '../api/cell'

const current = () => location.hash.replace(/^#\/?/, '')
const route = cell(current())

addEventListener('hashchange', () => route.set(current()))

/** The parts of the address, such as ["project", "shop", "history"]. */
export const useRoute = () => route.useValue().split('/')

export function go(page: string) {
  location.hash = page
}

/** Goes to a page and leaves no step for Back. */
export const redirect = (page: string) => location.replace(`#${page}`)

export const projectPage = (slug: string, part?: string) => `/project/${slug}${part ? `/${part}` : ''}`
