// The little of DSH that the bridge touches. It exists for the type check alone.
import type { Projects } from './bridge.mjs'

export interface Block {
  type: string
  id?: string
  name?: string
  text?: string
  arguments?: string
  toolCallId?: string
  content?: Block[]
}

export interface Message {
  id?: string
  role: string
  content: Block[] | string
  toolCallId?: string
  source?: { kind?: string; replayState?: unknown }
}

export interface SessionEvent {
  type: string
  seq: number
  data?: { source?: { kind: string } }
}

export interface Session {
  id: string
  header: { cwd?: string }
}

export interface Agent {
  session: Session
  ctx: { tools: { restrict(mask: { deny: string[] }): () => void } }
}

export interface ToolCall {
  name: string
  arguments?: Record<string, unknown>
  agent?: Agent
}

export interface Assembly {
  sections: { name: string; text: string }[]
  variables?: Record<string, string | undefined>
}

type StepDecision = { kind: 'enter'; messages: Message[] } | { kind: 'reject' }

interface Events {
  'agent/disposed'(event: { agent: Agent }): void
  'tools/pre-execute'(call: ToolCall, next: () => unknown): unknown
  'tools/result'(call: ToolCall, result: { isError: boolean; content: Block[] }): void
  'llm/stream'(request: { purpose?: string; messages: Message[] }, next: () => unknown): unknown
  'session/event'(session: Session, event: SessionEvent): void
  'system-prompt/assemble'(assembly: Assembly, context: { agent?: Agent }, next: () => Promise<Assembly>): Promise<Assembly>
  'agent/turn-stopping'(event: { agent: Agent }): Promise<void>
  'agent/pre-step'(step: { agent: Agent }, next: () => Promise<StepDecision>): Promise<StepDecision>
}

interface Services {
  agents: { get(sessionId: string): Agent | undefined }
  profileContext: { name: string }
  workingDirectory: { get(session: Session): string }
}

export interface Context {
  baseUrl: string
  effect(start: () => () => void): void
  inject(services: string[], start: (scope: Context) => void): unknown
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): void
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  tools: { schemas(): { name: string }[] }
  systemPrompt: { section(section: { name: string; order: number; text(context: { agent?: Agent }): string }): void }
}

export interface Project {
  slug: string
  root: string
  /** The attached folder, while root is a worktree of it. */
  mainRoot?: string
  entry: string
  paused: boolean
  reading?: string
  profiles?: string[] | null
  notes?: string
  note_commands?: boolean
}

/** The config of the plugin's row. */
export interface Config {
  dataDir?: string
  program?: string
  untested?: boolean
}

/** A command that failed, what it printed, and the one that then worked. */
export interface Recovery {
  failed: string
  output: string
  worked: string
}

/** Runs work. If that throws, the part is reported as failed, and the answer is undefined. */
export type Safely = <T>(work: () => T) => T | undefined

export type Start = (ctx: Context, projects: Projects, safely: Safely) => void

export interface Part {
  id: string
  /** The service whose presence shows that the part's hooks exist. */
  service: string
  altersMessages?: boolean
  start: Start
}
