import type { FaultError, Operations } from './types.gen'

export type Operation = keyof Operations
export type Request<Name extends Operation> = Operations[Name]['request']
export type Response<Name extends Operation> = Operations[Name]['response']

/** A failure that the backend named, or the lack of any answer. */
class Failure extends Error {
  constructor(readonly fault: FaultError) {
    super(fault.code)
  }
}

export function faultOf(error: unknown): FaultError {
  return error instanceof Failure ? error.fault : { code: 'unexpected', detail: String(error) }
}

/** Takes the token out of a sign-in link, so that it stays out of the browser's history. The Wails window needs none. */
export function signIn() {
  const token = new URLSearchParams(location.search).get('token')
  if (token) {
    sessionStorage.setItem('token', token)
    history.replaceState(null, '', location.pathname + location.hash)
  }
}

type Options = { task?: string; signal?: AbortSignal }

export async function post<Answer>(path: string, body: unknown, { task, signal }: Options = {}): Promise<Answer> {
  const token = sessionStorage.getItem('token')
  const headers = {
    'Content-Type': 'application/json',
    ...(token && { Authorization: `Bearer ${token}` }),
    ...(task && { 'X-Task': task }),
  }
  let ok, answer
  try {
    const response = await fetch(path, { method: 'POST', headers, body: JSON.stringify(body), signal })
    ok = response.ok
    answer = await response.json()
  } catch {
    throw new Failure({ code: 'resident_silent' })
  }
  if (!ok) throw new Failure(answer.error ?? answer)
  return answer
}

export function call<Name extends Operation>(name: Name, request: Request<Name>, options?: Options) {
  return post<Response<Name>>(`/api/${name}`, request, options)
}
