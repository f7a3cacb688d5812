import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { treeOfLog } from '../../dsh-plugin/forest/single-log.ts'
import { exportTree } from '../../shared-format/render/export.ts'
import { fileWords } from '../../shared-format/words/files.ts'
import { fixtureHome, fixtureLog } from '../fixtures/fixtures.ts'
import { checkLogs } from '../harness/check-logs.ts'
import { logBuilder } from '../harness/logs.ts'
import { scratch, writeFiles } from '../harness/paths.ts'
import { cli, cliPath } from './run.ts'

async function exported(path: string, level = 'compact') {
  const { tree, items } = await treeOfLog(path)
  return JSON.parse(exportTree(tree, 'json', { words: fileWords.en, level, items }))
}
const points = ({ turns }) => turns.map(({ branchPoints }) => branchPoints.map(({ kind, outcome }) => (outcome ? `${kind} ${outcome}` : kind)))

test('every recorded log exports the counts that a plain reading of it gives', () => {
  expect(checkLogs(fixtureHome, cliPath())).toEqual({ logs: 23, faults: [] })
})

test.each([
  ['main', [[], ['question answered', 'todo'], []]],
  ['fork', [[], ['question answered', 'todo', 'fork'], [], []]],
  ['approval', [['approval allowed-once'], ['approval rejected']]],
  ['retryFailCancel', [['retry'], [], [], []]],
  ['plan', [['plan on', 'plan proposed', 'plan off']]],
  ['goal', [['goal create'], ['goal complete', 'goal clear']]],
  ['compact', [[], ['compaction'], []]],
  ['subagents', [['subagent'], ['subagent'], ['subagent'], []]],
  ['workflow', [['workflow completed', 'subagent', 'subagent']]],
  ['modelSwitch', [[], ['model']]],
])('the branch points of %s', async (name, expected) => {
  expect(points(await exported(fixtureLog(name)))).toEqual(expected)
})

test('a turn has its outcome, its options, its files, and its answer without the reasoning', async () => {
  const main = await exported(fixtureLog('main'))
  expect(main.turns[0].answer).toMatch(/^Every call/)
  expect(main.turns[1]).toMatchObject({ files: ['src/lru.js', 'src/price.js'], model: 'deepseek-v4-flash', steps: 6, messages: 7 })
  expect(main.turns[1].branchPoints[0].options).toEqual([{ label: 'LRU', chosen: true }, { label: 'TTL', chosen: false }])
  expect((await exported(fixtureLog('approval'))).files).toEqual(['NOTES.md'])
  expect((await exported(fixtureLog('retryFailCancel'))).turns.map(({ status }) => status)).toEqual(['completed', 'failed', 'cancelled', 'completed'])
  expect((await exported(fixtureLog('crashed'))).turns.at(-1).status).toBe('running')
  const fork = await exported(fixtureLog('fork'))
  expect(fork.totals.usage.output).toBe(fork.turns[2].usage.output + fork.turns[3].usage.output)
})

describe.each(['v0', 'v4'] as const)('in format %s', dialect => {
  const message = (text, source) => ({ id: text, role: 'user', content: [{ type: 'text', text }], source })
  const replace = { surfaceOp: dialect === 'v0' ? { op: 'replace', start: 1, end: 2 } : { op: 'replace', startSeq: 1, endSeq: 2 } }
  const begun = () => {
    const log = logBuilder(scratch('home'), { dialect }).create()
    return { log, turn: log.begin('Note: the user table is read-only') }
  }

  test('only the source tells a prompt from an injection, and only a replacement that is not routine is a branch point', async () => {
    const { log, turn } = begun()
    log.append('user/message', message('Please fix this bug', { kind: 'agent-instructions' }))
    log.append('system/message', { message: message('New system prompt', { kind: 'system-prompt' }) }, replace)
    log.append('compaction/prune', {}).append('user/message', message('Pruned', { kind: 'pruner' }), replace)
    log.append('user/message', message('Say it differently', { kind: 'user' }), replace)
    turn.finish('Done')
    const json = await exported(log.path)
    expect([json.turns[0].prompts, points(json)]).toEqual([['Note: the user table is read-only', 'Say it differently'], [['replace']]])
  })

  test('teams are linked to their members, and unknown events show only at the full level', async () => {
    const { log, turn } = begun()
    log.append('team/member', { member: { id: 'child-1', name: 'tester' } })
    for (const status of ['pending', 'completed']) log.append('team/task', { task: { id: 't', subject: 'Write tests', status } })
    log.append('future/thing', { detail: 'NEW' })
    turn.finish('Done')
    expect((await exported(log.path)).turns[0].branchPoints).toEqual([
      { kind: 'team', text: 'tester', childId: 'child-1' }, { kind: 'team', text: 'Write tests', outcome: 'completed' },
    ])
    const shown = await Promise.all(['compact', 'standard', 'full'].map(async level => JSON.stringify(await exported(log.path, level)).includes('NEW')))
    expect(shown).toEqual([false, false, true])
  })
})

describe('the command', () => {
  test.each([['mindmap', /```mermaid\nmindmap/], ['outline', /^- \*\*1\*\* Why/m], ['canvas', /"nodes":\[/]])('writes a %s that stands alone', (format, shape) => {
    const { status, stdout } = cli(['export', fixtureLog('main'), '--format', format])
    expect([status, shape.test(stdout), /<!--|grove_id|\[\[/.test(stdout)]).toEqual([0, true, false])
  })

  test('writes to a file, and takes a torn last frame as normal', () => {
    const folder = scratch('torn')
    writeFiles(folder, { 'torn.jsonl.zstd': readFileSync(fixtureLog('main')).subarray(0, -9) })
    expect(cli(['export', join(folder, 'torn.jsonl.zstd'), '--format', 'json', '--out', join(folder, 'out.json')])).toEqual({ status: 0, stdout: '', stderr: '' })
    expect(JSON.parse(readFileSync(join(folder, 'out.json'), 'utf8')).turns).toHaveLength(3)
  })

  const header = version => `${JSON.stringify({ type: 'session', version, id: 's', createdAt: 1 })}\n`
  test.each([
    ['missing.jsonl', undefined, /missing\.jsonl.*no such file/],
    ['empty.jsonl', '', /no session header/],
    ['other.jsonl', '{"name":"package"}\n', /not a DSH session log/],
    ['future.jsonl', header(9), /format version 9/],
    ['broken.jsonl', `${header(0)}{oops\n`, /line 2 is not JSON/],
    ['plain.jsonl.zstd', header(0), /zstd frame/],
  ])('names what is wrong with %s', (name, content, cause) => {
    const folder = scratch('bad')
    if (content !== undefined) writeFiles(folder, { [name]: content })
    expect(cli(['export', join(folder, name), '--format', 'json'])).toEqual({ status: 1, stdout: '', stderr: expect.stringMatching(cause) })
  })

  test('lists the valid values of an option, and speaks Chinese', () => {
    expect(cli(['export', 'x', '--format', 'pdf'])).toMatchObject({ status: 1, stderr: expect.stringContaining('mindmap, outline') })
    expect(cli(['--help'], { LC_ALL: 'zh_CN.UTF-8' }).stdout).toContain('检查问题')
  })
})
