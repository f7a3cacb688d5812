import type { Context } from '@deepseek-ai/cordis'

/**
 * A DSH service in the shape that the caller expects, looked up at the time of use: during `apply` it may not be there yet,
 * and a profile may lack it altogether.
 */
export const findService = <Service>(ctx: Context, name: string): Service | undefined => ctx.get(name) as Service | undefined

export function requireService<Service>(ctx: Context, name: string): Service {
  const service = findService<Service>(ctx, name)
  if (!service) throw new Error(`this DSH profile has no "${name}" service`)
  return service
}
