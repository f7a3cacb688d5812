import type { z } from 'zod'
import type { Door, Route } from '../../shared-format/contract/route.ts'
import type { Language } from '../../shared-format/model.ts'
import type { DshPort } from '../dsh/port.ts'
import type { Grove } from '../grove.ts'
import type { Sync } from '../sync.ts'

/** What actions work with. It lasts as long as the worker. */
export interface Host {
  grove: Grove
  sync: Sync
  dsh: DshPort
}

export interface Caller {
  door: Door
  /** The session whose model or user is calling, for a tool or a command. */
  sessionId?: string
  /** For messages. */
  language: Language
  /** Aborts when the caller has gone. */
  signal: AbortSignal
}

/** A function for each route. It throws a `RouteError` to refuse. */
export type Handlers<Routes extends Record<string, Route>> = {
  [Name in keyof Routes]: (input: z.output<Routes[Name]['input']>, caller: Caller) => Awaitable<NonNullable<Routes[Name]['output']>>
}

type Awaitable<Value> = Value | Promise<Value>
