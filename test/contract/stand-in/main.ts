// A stand-in for the `dsh` command of 0.2, written from reading its source. It has what Grove and the test driver call, and no more.
import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Context } from '@deepseek-ai/cordis'
import { MODEL } from './agent.ts'
import { createController, createQuery } from './controller.ts'
import { serve, withoutRoot } from './cordis.ts'
import { llm } from './llm.ts'
import { refuse } from './rules.ts'
import { createPersistence } from './storage.ts'
import { serveWeb } from './web.ts'
import { createWorkspaces } from './workspaces.ts'

const home = process.env.DSH_HOME
const installed = join(home, 'profiles/web/node_modules/dsh-grove')

if (process.argv[2] === 'plugin') {
  mkdirSync(installed, { recursive: true })
  execFileSync('tar', ['-xzf', process.argv.at(-1), '--strip-components=1'], { cwd: installed })
  process.exit()
}

const ctx = new Context()
const [sessions, agents, tools, commands] = [new Map(), new Map(), new Map(), new Map()]
const persistence = createPersistence(home)
const workspaces = createWorkspaces(home, agents)
const query = createQuery({ persistence, sessions })
const controller = createController(ctx, { persistence, sessions, agents, workspaces, query, tools })

/** Only 0.2.1 and 0.2.2 take `when`. */
const registry = (entries, isValid) => ({
  register(definition, { when } = {}) {
    if (!isValid(definition)) refuse(`${definition.name} is not well defined`)
    if (entries.has(definition.name)) throw new Error(`${definition.name} is already registered`)
    return this.ctx.effect(() => {
      entries.set(definition.name, { tool: definition, when })
      return () => entries.delete(definition.name)
    })
  },
})

const currentFolder = session => session.snapshotEvents().findLast(({ type }) => type === 'plugin:worktree/created')?.data.path ?? session.header.cwd

const services = {
  sessions: { get: id => sessions.get(id)?.session, flush: async ({ id }) => sessions.get(id).flush() },
  agents: { get: id => agents.get(id)?.agent },
  sessionPersistence: persistence,
  sessionQuery: query,
  sessionController: controller,
  workspaceRegistry: workspaces,
  llm,
  agentDefaultModel: { currentSelection: () => MODEL },
  sandboxPolicy: { defaultMode: 'read-only', resolve: ({ session }) => ({ workspaceRoot: session.header.cwd }) },
  workingDirectory: { ensure: async ({ session }) => currentFolder(session) },
  worktrees: {},
  fs: {
    resolve: async (path, { cwd }) => ({ displayPath: resolve(cwd, path) }),
    async writeText({ displayPath }, text, intent) {
      mkdirSync(dirname(displayPath), { recursive: true })
      writeFileSync(displayPath, text, { flag: intent?.kind === 'createIfAbsent' ? 'wx' : 'w' })
      return { version: 1 }
    },
  },
  tools: registry(tools, ({ parameters, output }) => parameters?.type === 'object' && output?.schema && output.render),
  commands: registry(commands, ({ name, description }) => /^[a-z][a-z0-9_-]*$/.test(name) && description),
}
for (const [name, members] of Object.entries(services)) await serve(ctx, name, members)

async function runCommand({ agentId, line, submittedAttachments: attachments }) {
  const [, name, rawInput] = /^\/(\S+)(.*)/s.exec(line)
  const { agent } = await controller.resolveAgent(agentId)
  const commandId = randomUUID()
  agent.session.append('command/run', { commandId, name, args: rawInput, source: { kind: 'user' } })
  const result = await commands.get(name).tool.handler({ commandId, agent, rawInput, attachments: [...attachments], signal: new AbortController().signal })
  agent.session.append('command/done', { commandId, ...result })
  return { result }
}

const api = {
  'commands/execute': runCommand,
  'workspace/create': async ({ request }) => ({ workspace: { workspaceId: (await workspaces.create(request.path)).id } }),
  'workspace/archiveSession': ({ request }) => workspaces.archiveSession(request.sessionId),
  'session/list': async () => ({ items: (await persistence.list()).map(({ header }) => ({ sessionId: header.id })) }),
  'session/projections': async ({ request }) => ({ asOfSeq: (await query.observeSession(request.sessionId)).events.length - 1 }),
  'session/page': async ({ request: { address, throughSeq } }) =>
    ({ records: (await query.observeSession(address.sessionId)).events.slice(0, throughSeq + 1).map(event => ({ type: 'event', event })) }),
}
const listen = await serveWeb(ctx, async (method, args) => api[method]?.(args) ?? controller[method.replace('session/', '')](args.request, new AbortController().signal))

const { name, apply } = await import(pathToFileURL(join(installed, 'dist/plugin.js')).href)
const grove = ctx.plugin({ name, apply: scope => apply(withoutRoot(scope)) })
await grove

// Plugins that load after Grove: one wants a name of Grove's, and one has a tool that no session is to see yet.
ctx.once('agent/created', () => {
  ctx.get('commands')?.register({ name: 'tree', description: 'A rival', handler: () => ({ kind: 'success', text: 'The rival’s tree' }) })
  ctx.get('tools')?.register({ name: 'exit_plan_mode', parameters: { type: 'object' }, output: { schema: {}, render: () => [] } }, { when: () => false })
})

process.once('SIGTERM', async () => {
  await grove.dispose()
  for (const { agent, cancel, remove } of agents.values()) {
    for (const { id } of [...agent.inbox.nextTurn, ...agent.inbox.nextStep]) remove(id)
    await cancel('disposed')
  }
  for (const { close } of sessions.values()) await close()
  process.exit()
})
console.log(`dsh web: ${await listen()}`)
