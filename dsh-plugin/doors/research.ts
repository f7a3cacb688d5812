import { setTimeout as sleep } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'
import type { Input, Output } from '../../shared-format/contract/index.ts'
import type { Switches } from '../../shared-format/contract/research.ts'
import { injectBriefs } from '../dsh/brief.ts'
import { registerTool } from '../dsh/tools.ts'
import { readText } from '../files.ts'
import { findHome } from '../home.ts'
import { READ_TOOL, RECORD_TOOL } from '../research/schemas.ts'
import { type Dispatch, outputOf } from './request.ts'

const RETRY_MS = 2000

/** A headless run sends its first request before the worker is up, and its tools should be right from then on. The worker has the last word. */
function switchesOnDisk(): Switches {
  try {
    const { research } = JSON.parse(readText(findHome().settings)) as { research?: Partial<Switches> }
    return { enabled: research?.enabled !== false, brief: research?.enabled !== false && research?.brief === true }
  } catch {
    return { enabled: true, brief: false }
  }
}

/** The two tools and the brief, each for as long as its setting is on. */
export function openResearchDoors(ctx: Context, dispatch: Dispatch, workerStarted: Promise<void>): void {
  const closing = new AbortController()
  ctx.effect(() => () => closing.abort())

  async function call<Name extends 'research/brief' | 'research/switches'>(name: Name, input: Input<Name>, signal: AbortSignal, sessionId?: string): Promise<Output<Name>> {
    return outputOf(await dispatch({ name, door: 'tool', sessionId, input: JSON.stringify(input) }, signal)) as Output<Name>
  }

  const doors: Record<keyof Switches, () => (() => void)[]> = {
    enabled: () => [registerTool(ctx, dispatch, { ...READ_TOOL, route: 'research/read' }), registerTool(ctx, dispatch, { ...RECORD_TOOL, route: 'research/record' })],
    brief: () => [injectBriefs(ctx, async ({ sessionId, ...about }, signal) => (await call('research/brief', about, signal, sessionId)).text)],
  }
  const undos = new Map<keyof Switches, (() => void)[]>()

  function apply(switches: Switches): void {
    for (const name of ['enabled', 'brief'] as const) {
      if (switches[name] && !undos.has(name)) undos.set(name, doors[name]())
      if (switches[name]) continue
      undos.get(name)?.forEach(undo => undo())
      undos.delete(name)
    }
  }

  async function follow({ signal }: AbortController): Promise<void> {
    while (!signal.aborted) {
      try {
        const switches = await call('research/switches', { enabled: undos.has('enabled'), brief: undos.has('brief') }, signal)
        if (!signal.aborted) apply(switches)
      } catch {
        await sleep(RETRY_MS, undefined, { ref: false })
      }
    }
  }

  apply(switchesOnDisk())
  void workerStarted.then(() => follow(closing))
}
