import type { Context } from '@deepseek-ai/cordis'
import { findService, requireService } from './services.ts'
import type { Agent, Execution } from './tools.ts'

interface Target {
  displayPath: string
}

interface Policy {
  workspaceRoot: string
}

interface FileSystem {
  resolve(path: string, options: { cwd?: string; signal: AbortSignal }): Promise<Target>
  writeText(target: Target, text: string, intent: unknown, signal: AbortSignal, policy?: Policy): Promise<{ version: unknown }>
}

interface FileEvents {
  waterfall(name: 'fs/write-intent', target: Target, execution: Execution, last: () => object): Promise<unknown>
  emit(name: 'fs/observed', target: Target, seen: { kind: 'present'; version: unknown }, execution: Execution): void
}

/** Writes a file under the rules of DSH's own `write` tool: inside the caller's sandbox, and over no file that it has not read. Returns the path. */
export async function writeAsAgent(host: Context, execution: Execution, path: string, text: string): Promise<string> {
  const { agent, signal } = execution
  // A preset can give its agents a file system of their own.
  const ctx = agent?.ctx ?? host
  const fs = requireService<FileSystem>(ctx, 'fs')
  const policy = findService<{ resolve(request: { session: unknown }): Policy }>(ctx, 'sandboxPolicy')?.resolve({ session: agent?.session })
  const events = ctx as unknown as FileEvents
  // On 0.2 a session can leave the folder that it started in.
  const current = agent && await findService<{ ensure(agent: Agent, signal: AbortSignal): Promise<string> }>(ctx, 'workingDirectory')?.ensure(agent, signal)
  const target = await fs.resolve(path, { cwd: current ?? policy?.workspaceRoot ?? agent?.session.header.cwd, signal })
  // Later builds of 0.2 do not track what was read, and would overwrite anything.
  const intent = await events.waterfall('fs/write-intent', target, execution, () => ({ kind: 'createIfAbsent' }))
  const { version } = await fs.writeText(target, text, intent, signal, policy)
  events.emit('fs/observed', target, { kind: 'present', version }, execution)
  return target.displayPath
}
