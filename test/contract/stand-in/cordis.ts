import { Service } from '@deepseek-ai/cordis'
import { refuse } from './rules.ts'

/** Services, or members such as `connection.fetch`, that this host is to lack. */
const WITHOUT = process.env.STAND_IN_WITHOUT?.split(',') ?? []

/** Provides `members` as a real Cordis service, so that a caller gets the proxy whose `this.ctx` is its own. */
export async function serve(ctx, name: string, members: object): Promise<void> {
  class Provided extends Service {
    constructor(scope) {
      super(scope, name)
    }
  }
  for (const [member, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(members))) {
    if (!WITHOUT.includes(`${name}.${member}`)) Object.defineProperty(Provided.prototype, member, descriptor)
  }
  if (!WITHOUT.includes(name)) await ctx.plugin(Provided)
}

/** The Cordis of 0.2.3 has no `ctx.root`, and the one that installs here has. */
export const withoutRoot = ctx => new Proxy(ctx, {
  get(_, key) {
    if (key === 'root') refuse('ctx.root was read')
    if (key === 'inject') return (names, run) => ctx.inject(names, scope => run(withoutRoot(scope)))
    return typeof ctx[key] === 'function' ? ctx[key].bind(ctx) : ctx[key]
  },
})
