// The little of DSH that the relay touches, and what it is sent. It exists for the type check alone.

export interface Request {
  id: number
  /** Asks for the list of models. Such a request has an id and nothing else. */
  list?: boolean
  provider: string
  model: string
  reasoning_effort?: string
  system: string
  user: string
}

interface Selection {
  provider: string
  model: string
  reasoningEffort?: string
}

interface Question extends Selection {
  system: string
  messages: { role: 'user'; content: { type: 'text'; text: string }[] }[]
}

type Chunk =
  | { type: 'text-delta'; text: string }
  | { type: 'usage'; usage: object }
  | { type: 'finish'; reason: { kind: string; failure?: object } }

interface Named {
  id: string
  name?: string
}

interface Services {
  loader: { await(): Promise<void> }
  agentDefaultModel: { currentSelection(): Selection }
  llm: {
    listProviders(): Named[]
    listModels(provider: string): Promise<Named[]>
    resolveModelInfo(provider: string, model: string): Promise<{ reasoning?: { efforts: Named[] } }>
    stream(question: Question): AsyncIterable<Chunk>
  }
  credentials: { describe(name: string): Promise<{ configured: boolean; source?: string }> }
  deepseekAccount: { getState(): Promise<{ status: string }> }
}

export interface Context {
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
}
