import type { Context } from '@deepseek-ai/cordis'
import { requireService } from './services.ts'

interface Named {
  name: string
}

interface Registry {
  /** Some builds of 0.2 take a tool's condition as a second argument. */
  register(this: Registry, definition: Named, ...rest: unknown[]): () => void
}

interface Claim {
  service: 'tools' | 'commands'
  wanted: string
  /** Missing if DSH refused both forms of the name. */
  got?: string
}

type Listener = (name: string) => void

export const claims = new Set<Claim>()

/** By the function that stands in for a registry's `register`, who is listening to it. */
const watched = new WeakMap<object, Set<Listener>>()

/** Calls `listener` just before any name is registered. Returns nothing if the registry cannot be watched. */
function beforeRegister(registry: Registry, listener: Listener): (() => void) | undefined {
  // Read through descriptors: Cordis binds each method that it hands out to the context that asked for it.
  const own = (): Registry['register'] | undefined => Object.getOwnPropertyDescriptor(registry, 'register')?.value as Registry['register'] | undefined
  let listeners = watched.get(own() ?? {})
  if (!listeners) {
    const all = (listeners = new Set())
    const inner = own() ?? (Object.getPrototypeOf(registry) as { register: Registry['register'] }).register
    const value: Registry['register'] = function (definition, ...rest) {
      for (const each of [...all]) each(definition.name)
      return inner.call(this, definition, ...rest)
    }
    if (!Reflect.defineProperty(registry, 'register', { value, configurable: true, writable: true })) return undefined
    watched.set(value, all)
  }
  listeners.add(listener)
  return () => void listeners.delete(listener)
}

/**
 * Registers a tool or command under `name`, or under `prefix + name` if another plugin has that name or comes to want it.
 * DSH throws at the second registration of a name, and a plugin that throws while loading stops DSH. There is no event before
 * a registration, so Grove watches the call itself and steps aside.
 */
export function claimName(ctx: Context, service: 'tools' | 'commands', name: string, prefix: string, define: (name: string) => Named): () => void {
  const fiber = ctx.inject([service], scope => {
    const registry = requireService<Registry>(scope, service)
    const claim: Claim = { service, wanted: name }
    claims.add(claim)
    scope.effect(() => () => claims.delete(claim))
    let release: (() => void) | undefined
    let unwatch: (() => void) | undefined

    function take(candidate: string): boolean {
      try {
        release = registry.register(define(candidate))
        claim.got = candidate
        return true
      } catch (error) {
        if (candidate !== name) console.error(`grove: ${String(error)}`)
        return false
      }
    }

    function stepAside(): void {
      unwatch?.()
      release?.()
      claim.got = undefined
      take(prefix + name)
    }

    if (take(name)) unwatch = beforeRegister(registry, wanted => wanted === name && stepAside())
    if (unwatch) scope.effect(() => () => unwatch?.())
    else stepAside()
  })
  return () => void fiber.dispose()
}
