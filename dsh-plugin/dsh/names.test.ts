import { Context, Service } from '@deepseek-ai/cordis'
import { claimName } from './names.ts'

class Commands extends Service {
  owners = new Map()
  constructor(ctx) {
    super(ctx, 'commands')
  }

  register({ name, owner }) {
    return this.ctx.effect(() => {
      if (this.owners.has(name)) throw new Error(`"${name}" is already registered`)
      this.owners.set(name, owner)
      return () => this.owners.delete(name)
    })
  }
}

const settled = () => new Promise(resume => setTimeout(resume))

test.each(['before', 'after'])('a rival that loads %s Grove keeps its name, and each side’s undo removes only its own', async order => {
  const ctx = new Context()
  await ctx.plugin(Commands)
  const owners = () => Object.fromEntries(ctx.get('commands').owners)
  const loadRival = () => ctx.inject(['commands'], scope => void scope.get('commands').register({ name: 'tree', owner: 'rival' }))
  let rival = order === 'before' ? loadRival() : undefined
  await settled()
  const undo = ['tree', 'fork'].map(wanted => claimName(ctx, 'commands', wanted, 'grove-', name => ({ name, owner: 'grove' })))
  await settled()
  rival ??= loadRival()
  await settled()
  expect(owners()).toEqual({ tree: 'rival', 'grove-tree': 'grove', fork: 'grove' })

  undo[0]!()
  await rival.dispose()
  await settled()
  expect(owners()).toEqual({ fork: 'grove' })
})
