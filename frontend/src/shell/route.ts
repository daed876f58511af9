import { cell } from '../api/cell'

/** An address such as "#/project/shop/history", in its parts. Those that it lacks are empty. */
export type Route = { page: string; slug: string; part: string }

export function parseRoute(hash: string): Route {
  const [page = '', slug = '', part = ''] = hash.replace(/^#?\/?/, '').split('/')
  return { page, slug, part }
}

const route = cell(parseRoute(location.hash))

addEventListener('hashchange', () => route.set(parseRoute(location.hash)))

export const useRoute = route.useValue

export function go(page: string) {
  location.hash = page
}

/** Goes to a page and leaves no step for Back. */
export const redirect = (page: string) => location.replace(`#${page}`)

export const projectPage = (slug: string, part?: string) => `/project/${slug}${part ? `/${part}` : ''}`
