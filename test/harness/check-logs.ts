import { spawnSync } from 'node:child_process'
import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { zstdDecompressSync } from 'node:zlib'

/** Decompresses with Node's zstd, a frame at a time, so that it shares nothing with Grove's reader. */
function rowsOf(path: string) {
  let bytes = readFileSync(path)
  const parts = path.endsWith('.zstd') ? [] : [bytes]
  while (path.endsWith('.zstd') && bytes.length > 0) {
    const { buffer, engine } = zstdDecompressSync(bytes, { info: true })
    parts.push(buffer)
    bytes = bytes.subarray(engine.bytesWritten)
  }
  return Buffer.concat(parts).toString().split('\n').filter(Boolean).map(line => JSON.parse(line))
}

function countsOf([header, ...events]) {
  const cut = header.seedLength ?? events.findLastIndex(({ type, data }) => type === 'session/end-seed' && data.inherited)
  const turns = []
  events.forEach(({ type, data, seq }, line) => {
    if (type === 'turn/start') turns.push({ turn: data.turn, inherited: false, prompts: 0, toolCalls: 0, usage: { input: 0, output: 0, cacheRead: 0 } })
    const turn = turns.at(-1)
    if (type === 'turn/end') turn.inherited = (seq ?? line) < cut
    if (type === 'user/message' && data.source.kind === 'user') turn.prompts++
    if (type === 'tool/call') turn.toolCalls++
    if (type === 'assistant/message') for (const kind of Object.keys(turn.usage)) turn.usage[kind] += data.usage?.[`${kind}Tokens`] ?? 0
  })
  return turns
}

/** Exports every log under `folder` with the built command line, and compares its counts with a plain reading. */
export function checkLogs(folder: string, cli: string): { logs: number, faults: string[] } {
  const logs = globSync('**/*.{jsonl,jsonl.zstd}', { cwd: folder }).map(name => join(folder, name))
  const faults = logs.flatMap(log => {
    const { status, stdout, stderr } = spawnSync(process.execPath, [cli, 'export', log, '--format', 'json'], { encoding: 'utf8', maxBuffer: 2 ** 30 })
    if (status !== 0) return stderr.trim()
    const got = JSON.parse(stdout).turns.map(({ turn, inherited, prompts, toolCalls, usage: { input, output, cacheRead } }) =>
      ({ turn, inherited, prompts: prompts.length, toolCalls, usage: { input, output, cacheRead } }))
    const expected = countsOf(rowsOf(log))
    return isDeepStrictEqual(got, expected) ? [] : `${log}: exported ${JSON.stringify(got)}, counted ${JSON.stringify(expected)}`
  })
  return { logs: logs.length, faults }
}
