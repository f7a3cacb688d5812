import { createHash } from 'node:crypto'
import { appendFileSync, mkdirSync, rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { type Dialect, encodeBatch, logPath } from './log-file.ts'
import { type Block, streamRecords } from './log-stream.ts'
import { tokens } from './tokens.ts'

export interface LogOptions {
  dialect?: Dialect
  /** False writes a plain .jsonl file. */
  zstd?: boolean
  /** The same seed and calls give the same bytes. Two builders on one home need different seeds. */
  seed?: number
  cwd?: string
  /** Also logs each streamed token, framed in batches of 200 ms as DSH does with a real model. */
  paced?: boolean
}

export interface ToolSpec { name: string, args?: object, result?: string, isError?: boolean, meta?: object }
export interface Usage { inputTokens: number, outputTokens: number, cacheReadTokens?: number, cacheWriteTokens?: number, reasoningTokens?: number }
export interface StepSpec { reasoning?: string, text?: string, tools?: ToolSpec[], usage?: Usage }
export interface SubagentSpec { label: string, prompt: string, answer?: string, forked?: boolean }

export interface TurnSpec {
  prompt: string
  /** Called in one step before the answer. */
  tools?: ToolSpec[]
  reasoning?: string
  /** Default: `Answer to: <prompt>`. */
  answer?: string
  /** Of the whole turn. */
  usage?: Usage
}

export interface OpenTurn {
  number: number
  step(spec: StepSpec): OpenTurn
  /** A step that runs a foreground subagent. Returns the child's log. */
  subagent(spec: SubagentSpec): Log
  /** Gives the answer, if any, and ends the turn. */
  finish(answer?: string | StepSpec, reason?: { kind: string, [detail: string]: unknown }): Log
}

/** Every call is on disk when it returns. */
export interface Log {
  id: string
  path: string
  /** How many events the log holds. */
  readonly events: number
  turn(spec: string | TurnSpec): Log
  /** Starts a turn and leaves it running. */
  begin(prompt: string): OpenTurn
  title(title: string): Log
  /** Between turns: replaces everything that the model has seen with a summary. */
  compact(summary: string): Log
  /** `envelope` takes `surfaceOp`, `sourceEventSeqs` and `ignorable`. */
  append(type: string, data: object, envelope?: object): Log
  /** Keeps turns 1 to `turn` (default: all). `midTurn`, on v4 only, cuts that turn at its first tool calls or else at its prompt. */
  fork(turn?: number, options?: { midTurn?: boolean }): Log
  remove(): void
}

export interface LogBuilder {
  /** `title` is logged in the first turn, as the model's. */
  create(options?: { title?: string, cwd?: string, id?: string }): Log
  /** Moves the clock on. */
  wait(ms: number): void
}

interface Row { type: string, seq?: number, seq0?: number, time?: number, surfaceOp?: unknown, data: Record<string, unknown> }
interface Header { id: string, cwd: string, [field: string]: unknown }

const ROUTE = { provider: 'deepseek-official', model: 'deepseek-v4-flash' }
const BATCH_TOKENS = 10
const FIRST_CONTEXT = 8000
const APPEND = { surfaceOp: 'append' }

/** Writes session logs into a DSH home as either DSH generation would, without running DSH. */
export function logBuilder(home: string, options: LogOptions = {}): LogBuilder {
  const { dialect = 'v0', zstd = true, seed = 1, cwd = '/srv/project', paced = false } = options
  const v4 = dialect === 'v4'
  let now = Date.UTC(2026, 2, 2, 9) + seed
  let ids = 0
  const uuid = (): string =>
    createHash('sha1').update(`${seed} ${ids++}`).digest('hex').replace(/(.{8})(.{4}).(...).(...)(.{12}).*/, '$1-$2-4$3-8$4-$5')
  const textBlocks = (text: string): object[] => [{ type: 'text', text }]

  function toolResult(callId: string, text: string, isError: boolean): object {
    const result = { toolCallId: callId, content: textBlocks(text), isError }
    const common = { source: { kind: 'tool', callId }, id: uuid() }
    return v4 ? { role: 'tool', ...result, ...common } : { role: 'user', content: [{ type: 'tool-result', ...result }], ...common }
  }

  function open(header: Header, inherited?: { rows: Row[], length: number }, firstTitle?: string): Log {
    const path = logPath(home, header, dialect, zstd)
    const rows = [...inherited?.rows ?? []]
    let seq = inherited?.length ?? 0
    let turns = rows.filter(row => row.type === 'turn/start').length
    let context = FIRST_CONTEXT
    let framed = 0
    const lineage = v4 ? { isSeeded: inherited !== undefined } : { seedLength: inherited?.length }
    const first = { type: 'session', version: v4 ? 4 : 0, createdAt: now += 1000, delegationDepth: 0, agentPreset: 'standard' }
    const frames = [encodeBatch([{ ...first, ...header, ...lineage }], zstd)]

    function emit(type: string, data: object, envelope: object = {}, time = now += 3): number {
      rows.push({ type, seq, time, data: { ...data }, ...envelope })
      return seq++
    }

    function endBatch(): void {
      if (framed < rows.length) frames.push(encodeBatch(rows.slice(framed), zstd))
      framed = rows.length
    }

    function flush(): Log {
      endBatch()
      appendFileSync(path, Buffer.concat(frames.splice(0)))
      return log
    }

    function reply(at: object, blocks: Block[], usage: Usage): void {
      const stream = streamRecords(blocks, usage, now += 400, paced && !v4 ? BATCH_TOKENS : Infinity)
      const from = seq
      for (const record of stream) {
        if (record.type === 'chunk') now = record.time
        if (v4 || !paced) continue
        if (record.type === 'chunk') emit('assistant/chunk', { ...at, chunk: record.chunk }, {}, record.time)
        else {
          const { type, time0, ...run } = record
          rows.push({ type, seq0: seq, ...{ time0 }, data: { ...at, ...run } })
          seq += run.dt.length + 1
          endBatch()
        }
      }
      const message = { role: 'assistant', content: blocks, source: { kind: 'model', ...ROUTE }, id: uuid() }
      const sources = seq > from ? { sourceEventSeqs: Array.from({ length: seq - from }, (_, index) => from + index) } : {}
      emit('assistant/message', { ...at, message, usage, ...v4 && { stream: paced ? stream : [] } }, { ...sources, ...APPEND })
    }

    function likelyUsage(blocks: Block[], reasoning = ''): Usage {
      const outputTokens = blocks.reduce((sum, block) => sum + tokens(block.type === 'tool-call' ? block.arguments : block.text).length, 0)
      context += outputTokens + 200
      return { inputTokens: 200 + context % 64, outputTokens, cacheReadTokens: context - context % 64, reasoningTokens: tokens(reasoning).length }
    }

    function begin(prompt: string): OpenTurn {
      const at = { turn: ++turns, step: 1 }
      const message = { content: textBlocks(prompt), source: { kind: 'user' }, role: 'user', id: uuid() }
      now += 20_000
      emit('agent/inbox/spliced', { target: 'next-turn', start: 0, inserted: [message] })
      emit('turn/start', { turn: at.turn })
      emit('agent/inbox/spliced', { target: 'next-turn', start: 0, removedCount: 1, inserted: [] })
      emit('step/start', at)
      if (v4 && at.turn === 1) {
        const system = { role: 'system', content: textBlocks('System prompt.'), source: { kind: 'system-prompt' }, id: uuid() }
        emit('system/message', { ...at, message: system }, APPEND)
      }
      const promptSeq = emit('user/message', message, APPEND)
      if (at.turn === 1) {
        const source = v4 ? { kind: 'runtime-context' } : { kind: 'plugin', plugin: '@deepseek-ai/dsh-system-prompt' }
        emit('user/message', { content: textBlocks('Injected context.'), source, role: 'user', id: uuid() }, APPEND)
        emit('request/header', { header: { config: ROUTE, ...!v4 && { system: 'System prompt.' } }, reason: 'initial' })
        emit('request/context', ROUTE)
        const titleSource = firstTitle ? { kind: 'provider', provider: 'session-title-first-prompt-llm' } : { kind: 'fallback' }
        emit('session/title', { title: firstTitle ?? [...prompt].slice(0, 40).join(''), messageSeqs: [promptSeq], source: titleSource })
      }
      let stepOpen = true

      function step({ reasoning, text, tools = [], usage }: StepSpec, whileToolsRun?: () => void): OpenTurn {
        if (!stepOpen) emit('step/start', { ...at, step: ++at.step })
        const calls = tools.map(tool => ({ tool, id: `call_${uuid().slice(0, 8)}`, arguments: JSON.stringify(tool.args ?? {}) }))
        const blocks: Block[] = [
          ...reasoning ? [{ type: 'reasoning' as const, text: reasoning }] : [],
          ...text ? [{ type: 'text' as const, text }] : [],
          ...calls.map(({ tool, ...call }) => ({ type: 'tool-call' as const, name: tool.name, ...call })),
        ]
        reply(at, blocks, usage ?? likelyUsage(blocks, reasoning))
        const seqs = calls.map(call => emit('tool/call', { ...at, callId: call.id, name: call.tool.name, arguments: call.arguments }))
        if (paced) endBatch()
        whileToolsRun?.()
        for (const [index, { id, tool: { result = 'Done.', isError = false, meta } }] of calls.entries()) {
          emit('tool/result', { ...at, message: toolResult(id, result, isError), meta }, { sourceEventSeqs: [seqs[index]], ...APPEND })
        }
        emit('step/end', at)
        stepOpen = false
        flush()
        return turn
      }

      const turn: OpenTurn = {
        number: at.turn,
        step: spec => step(spec),
        subagent({ label, prompt: task, answer = `Answer to: ${task}`, forked }) {
          let child!: Log
          const args = { description: label, prompt: task, run_in_background: false }
          step({ tools: [{ name: forked ? 'subagent_fork' : 'subagent', args, result: answer }] }, () => {
            const delegationDepth = Number(header.delegationDepth ?? 0) + 1
            const childHeader = { id: uuid(), cwd: header.cwd, parentSession: header.id, origin: 'subagent', delegationDepth }
            child = open(childHeader, forked && at.turn > 1 ? prefix(turnEnd(at.turn - 1) + 1) : undefined)
            if (v4) emit('subagent/catalog', { version: 0, childId: child.id, childCreatedAt: now, mode: 'one-shot', label })
            child.append('subagent/descriptor', { version: v4 ? 3 : 2, mode: 'one-shot', provider: forked ? 'fork' : 'spawn', label })
            child.turn({ prompt: task, answer })
          })
          return child
        },
        finish(answer, reason = { kind: 'completed' }) {
          if (answer !== undefined) step(typeof answer === 'string' ? { text: answer } : answer)
          if (stepOpen) emit('step/end', at)
          return log.append('turn/end', { turn: at.turn, reason })
        },
      }
      flush()
      return turn
    }

    const prefix = (end: number): { rows: Row[], length: number } => ({ rows: rows.slice(0, end), length: rows[end]?.seq ?? rows[end]?.seq0 ?? seq })
    const indexOf = (type: string, turn: number): number => rows.findIndex(row => row.type === type && row.data.turn === turn)

    function turnEnd(turn: number): number {
      const index = indexOf('turn/end', turn)
      if (index < 0) throw new Error(`${header.id} has no finished turn ${turn}`)
      return index
    }

    /** v0 copies up to the next turn's start, so the source's next prompt comes along in the inbox; v4 cuts exactly. */
    function cutAfter(turn: number): number {
      const queued = rows.findIndex(row => row.type === 'agent/inbox/spliced')
      if (turn === 0) return queued < 0 ? rows.length : queued
      const end = turnEnd(turn)
      const next = indexOf('turn/start', turn + 1)
      return next < 0 ? rows.length : v4 ? end + 1 : next
    }

    function forkMidTurn(child: Header, turn: number): Log {
      const start = indexOf('turn/start', turn)
      if (!v4 || start < 0) throw new Error(v4 ? `${header.id} has no turn ${turn}` : 'Only v4 can fork in mid-turn')
      const at = { turn, step: 1 }
      const calls = rows.filter(row => row.type === 'tool/call' && row.data.turn === turn && row.data.step === 1)
      const last = calls.at(-1) ?? rows.slice(start).find(row => row.type === 'user/message')!
      const fork = open(child, prefix(rows.indexOf(last) + 1))
      const closers: [string, object, object?][] = [
        ...calls.map((call): [string, object, object] => [
          'tool/result',
          { ...at, message: toolResult(String(call.data.callId), 'Outcome unknown.', true) },
          { sourceEventSeqs: [call.seq], ...APPEND },
        ]),
        ['step/end', at],
        ['turn/end', { turn, reason: { kind: 'forked' } }],
      ]
      for (const [type, data, envelope] of closers) fork.append(type, data, { ...envelope, time: last.time })
      return fork
    }

    function compact(summary: string): Log {
      const surface = rows.filter(row => row.surfaceOp && row.type !== 'system/message')
      const shadowedSeqs = surface.slice(Math.max(0, surface.findLastIndex(row => row.surfaceOp !== 'append'))).map(row => row.seq)
      const [start, end] = [shadowedSeqs[0], shadowedSeqs.at(-1)]
      const compactionId = uuid()
      const content = textBlocks(summary)
      // DSH subtracts this from its own estimate and refuses a negative total, so it stays low.
      const shadowedTokenCount = shadowedSeqs.length
      const causes = [
        emit('compaction/start', { compactionId, turn: null }),
        emit('compaction/summary', { compactionId, summary: content, shadowedRange: { start, end }, shadowedSeqs, shadowedTokenCount, ...ROUTE }),
      ]
      const source = v4 ? { kind: 'compact-checkpoint', compactionId } : { kind: 'plugin', plugin: 'compact', compactionId }
      emit('user/message', { content, source, role: 'user', id: uuid() }, {
        sourceEventSeqs: [...causes, ...shadowedSeqs],
        surfaceOp: v4 ? { op: 'replace', startSeq: start, endSeq: end } : { op: 'replace', start, end },
      })
      context = FIRST_CONTEXT
      return log.append('compaction/end', { compactionId, turn: null })
    }

    const log: Log = {
      id: header.id,
      path,
      get events() { return seq },
      begin,
      compact,
      turn(given) {
        const { prompt, tools, reasoning, answer = `Answer to: ${prompt}`, usage } = typeof given === 'string' ? { prompt: given } as TurnSpec : given
        const turn = begin(prompt)
        if (tools?.length) turn.step({ tools, usage: usage && { inputTokens: 0, outputTokens: 0 } })
        return turn.finish({ reasoning, text: answer, usage })
      },
      title: title => log.append('session/title', { title, messageSeqs: [], source: { kind: 'user' } }),
      append(type, data, envelope) {
        emit(type, data, envelope)
        return flush()
      },
      fork(turn = rows.filter(row => row.type === 'turn/end').length, { midTurn = false } = {}) {
        const child = { id: `session-${uuid()}`, cwd: header.cwd, ...!v4 && { parentSession: header.id } }
        return midTurn ? forkMidTurn(child, turn) : open(child, prefix(cutAfter(turn)))
      },
      remove: () => rmSync(dirname(path), { recursive: true }),
    }

    if (inherited) emit('session/end-seed', v4 ? { inherited: true } : {}, {}, v4 ? rows.at(-1)?.time : undefined)
    else {
      emit('permission/preset', { preset: 'workspace-write' })
      emit('sandbox/mode', { mode: 'workspace-write' })
      emit('approval/policy', { policy: 'ask' })
    }
    mkdirSync(dirname(path), { recursive: true })
    return flush()
  }

  return {
    create: (session = {}) => open({ id: session.id ?? `session-${uuid()}`, cwd: session.cwd ?? cwd }, undefined, session.title),
    wait: ms => void (now += ms),
  }
}
