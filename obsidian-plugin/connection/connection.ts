import type { Plugin } from 'obsidian'
import type { Call } from '../../shared-format/contract/index.ts'
import type { Language } from '../../shared-format/model.ts'
import { RouteError } from '../../shared-format/route-error.ts'
import { findHost, type Link, type Online } from './find.ts'
import { post } from './post.ts'

export interface Connection {
  call: Call
  /** As last seen. Nothing before the first look. */
  link(): Link | undefined
  /** Looks for DSH now. */
  look(): Promise<Link>
  /** Looks for DSH now, and rejects with the reason if it is not there. */
  reach(): Promise<Online>
  /** Calls `listener` now and at each change, until the returned function is called. */
  watch(listener: (link: Link | undefined) => void): () => void
}

const LOOK_MS = 2000

const neverArrived = (error: unknown): boolean => error instanceof RouteError && ['unreachable', 'unauthorized'].includes(error.code)

export function connect(plugin: Plugin, language: Language): Connection {
  const listeners = new Set<(link: Link | undefined) => void>()
  let link: Link | undefined
  let started = 0
  let settled = 0

  async function look(): Promise<Link> {
    const serial = ++started
    const found = await findHost(plugin.app, language, link?.online ? link.address : undefined)
    // A slow look must not undo a later one, which may have had other settings.
    if (serial < settled) return link ?? found
    settled = serial
    const changed = JSON.stringify(found) !== JSON.stringify(link)
    link = found
    if (changed) for (const listener of listeners) listener(link)
    return found
  }

  async function reach(): Promise<Online> {
    const found = await look()
    if (!found.online) throw new RouteError(0, 'unreachable', found.reason)
    return found
  }

  async function call(name: string, input: unknown, signal?: AbortSignal): Promise<unknown> {
    if (link?.online) {
      try {
        return await post(link.address, language, name, input, signal)
      } catch (error) {
        // DSH may be back at another address. A request that could have been carried out is never sent again.
        if (!neverArrived(error)) throw error
      }
    }
    return post((await reach()).address, language, name, input, signal)
  }

  plugin.registerInterval(window.setInterval(() => void (started === settled && look()), LOOK_MS))
  plugin.register(() => listeners.clear())
  void look()

  return {
    call: call as Call,
    link: () => link,
    look,
    reach,
    watch(listener) {
      listeners.add(listener)
      listener(link)
      return () => void listeners.delete(listener)
    },
  }
}
