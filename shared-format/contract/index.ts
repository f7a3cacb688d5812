import type { z } from 'zod'
import { agentRoutes } from './agent.ts'
import { branchingRoutes } from './branching.ts'
import { bringBackRoutes } from './bring-back.ts'
import { hostRoutes } from './host.ts'
import { noteRoutes } from './notes.ts'
import { readingRoutes } from './reading.ts'
import { researchRoutes } from './research.ts'

// Clients import only types from this folder, and so bundle no zod.

/** Everything that the host can be asked, by the name that follows `/grove/v1/`. Every route takes a POST of its input as JSON. */
export const ROUTES = { ...hostRoutes, ...readingRoutes, ...noteRoutes, ...branchingRoutes, ...bringBackRoutes, ...researchRoutes, ...agentRoutes }

export type RouteName = keyof typeof ROUTES
export type Input<Name extends RouteName> = z.input<(typeof ROUTES)[Name]['input']>
export type Parsed<Name extends RouteName> = z.output<(typeof ROUTES)[Name]['input']>
export type Output<Name extends RouteName> = NonNullable<(typeof ROUTES)[Name]['output']>

/** A way to call the host. It rejects with a `RouteError`. */
export type Call = <Name extends RouteName>(name: Name, input: Input<Name>, signal?: AbortSignal) => Promise<Output<Name>>
