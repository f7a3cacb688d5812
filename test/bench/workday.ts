import type { Log, ToolSpec } from '../harness/logs.ts'

const ENGLISH = ('the a to of and in is it that for cache request handler returns value index query test fails because when after before '
  + 'should retry timeout connection pool module config error path user session token buffer stream worker queue lock update').split(' ')
const CHINESE = '缓存 请求 处理 返回 索引 查询 测试 失败 因为 之后 应该 重试 超时 连接 模块 配置 错误 路径 用户 会话 队列 更新 的 了 在 需要 可以'.split(' ')
const COMPACT_EVERY = 26

export const times = <T>(count: number, make: (index: number) => T): T[] => Array.from({ length: count }, (_, index) => make(index))

/** Seeded prose and code. */
export function author(seed: number) {
  let state = seed
  const below = (limit: number): number => (state = state * 48_271 % 2_147_483_647) % limit
  const pick = (words: string[]): string => words[below(words.length)]!
  const name = (): string => `${pick(ENGLISH)}_${pick(ENGLISH)}${below(100)}`
  const codeLine = (): string => `  const ${name()} = await ${name()}(${name()}, ${below(5000)})`
  const code = (lines: number): string => times(lines, codeLine).join('\n')
  const chinese = (): string => `${times(12, () => pick(CHINESE)).join('')}。`
  const english = (): string => `${times(9, () => pick(ENGLISH)).join(' ')}. `
  const prose = (sentences: number, inChinese = false): string => times(sentences, inChinese ? chinese : english).join('').trim()
  return { below, pick, name, codeLine, code, prose }
}

/** Finds the words that end each turn, and that no other turn has. */
export const LAST_WORDS = /That settles step \d+ of task \d+\./g

/**
 * `long`: on average 7 steps, 12 tool calls and, when paced, 1,450 events, like a session driven through DSH.
 * `short`: one step with tools, and the answer. `chat`: the answer alone.
 */
export type Effort = 'long' | 'short' | 'chat'

/** Returns a function that adds one turn of agent work to `log`, and returns its last words. Every third turn is Chinese. */
export function workday(log: Log, seed: number, effort: Effort): (extra?: { text?: string, tool?: ToolSpec }) => string {
  const { below, pick, name, codeLine, code, prose: proseIn } = author(seed)
  let turn = 0
  const prose = (sentences: number): string => proseIn(sentences, (seed + turn) % 3 === 0)

  function tool(): ToolSpec {
    const file_path = `src/${pick(ENGLISH)}/${pick(ENGLISH)}.ts`
    const kind = below(10)
    if (kind < 5) {
      // DSH logs a file's lines twice: once for the model and once for its page.
      const lines = times(10 + below(110), index => ({ number: index + 1, text: codeLine() }))
      const result = lines.map(({ number, text }) => `${number}: ${text}`).join('\n')
      return { name: 'read', args: { file_path }, result, meta: { path: file_path, offset: 1, lines } }
    }
    if (kind < 7) return { name: 'grep', args: { pattern: name() }, result: code(5 + below(40)) }
    if (kind < 9) return { name: 'bash', args: { command: `npm test ${name()}` }, result: code(10 + below(80)), isError: below(8) === 0 }
    return { name: 'edit', args: { file_path, old_string: code(1), new_string: code(2) }, result: `Edited ${file_path}` }
  }

  return (extra = {}) => {
    if (++turn % COMPACT_EVERY === 0) log.compact(prose(30))
    const open = log.begin(prose(1 + below(3)))
    const steps = { long: 2 + below(9), short: 1, chat: 0 }[effort]
    times(steps, () => open.step({ reasoning: prose(5 + below(12)), text: prose(below(2)), tools: times(1 + below(3), tool) }))
    if (extra.tool) open.step({ tools: [extra.tool] })
    const lastWords = `That settles step ${turn} of task ${seed}.`
    const parts = [`## ${prose(1)}`, prose(4), times(3, () => `- ${prose(1)}`).join('\n'), `\`\`\`ts\n${code(3)}\n\`\`\``, lastWords]
    open.finish({ reasoning: prose(3), text: [...parts, extra.text ?? []].flat().join('\n\n') })
    return lastWords
  }
}
