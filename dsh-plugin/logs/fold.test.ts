import { createFold, startState } from './fold.ts'
import { summarise } from './summary.ts'

// What only DSH 0.2 writes.

function turnOf(...events) {
  const fold = createFold(startState({ version: 4, id: 'main', createdAt: 0, cwd: '/app' }))
  for (const [seq, [type, data]] of [['turn/start', { turn: 1 }], ...events].entries()) fold.add({ type, data, seq, time: seq }, seq + 2)
  return summarise('main', fold.turns[0])
}

const patch = (...lines) => ({ input: ['*** Begin Patch', ...lines, '*** End Patch'].join('\r\n') })
const patched = (callId, input, isError) => [
  ['tool/call', { callId, name: 'apply_patch', arguments: JSON.stringify(input) }],
  ['tool/result', { message: { source: { callId }, content: [], isError } }],
]

test('a patch changes every file that it names, unless it fails', () => {
  expect(turnOf(
    ...patched('a', patch('*** Add File: new.md', '+*** Add File: only text', '*** Update File: /app/old.ts', '*** Move to: src/moved.ts', '*** Delete File: gone.ts'), false),
    ...patched('b', patch('*** Update File: refused.ts'), true),
    ['tool/ptc-dispatch', { name: 'apply_patch', arguments: patch('*** Update File: by-code.ts') }],
  ).files).toEqual(['new.md', 'old.ts', 'src/moved.ts', 'gone.ts', 'by-code.ts'])
})

test('a subagent is known by its id, though the result gives its name', () => {
  expect(turnOf(
    ['tool/call', { callId: 'a', name: 'subagent', arguments: '{"description":"Audit"}' }],
    ['subagent/catalog', { version: 3, childId: 'child', name: 'reviewer', label: 'Audit' }],
    ['tool/result', { message: { source: { callId: 'a' }, content: [{ type: 'text', text: 'started subagent reviewer' }] } }],
  ).points).toMatchObject([{ kind: 'subagent', text: 'Audit', childId: 'child' }])
})

test('the first message that a subagent gets from an agent is its prompt, and no other is', () => {
  const from = text => ['user/message', { content: ['From lead: ', text].map(part => ({ type: 'text', text: part })), source: { kind: 'agent-message' } }]
  expect(turnOf(['subagent/descriptor', {}], from('Audit the cache'), from('Hurry')).prompts).toEqual(['Audit the cache'])
  expect(turnOf(from('Done')).prompts).toEqual([])
})

test('a change of tools is not what started a turn', () => {
  const message = kind => ({ content: [{ type: 'text', text: kind }], source: { kind } })
  expect(turnOf(['developer/message', { message: message('tools') }], ['user/message', message('goal')]).trigger).toBe('goal')
})
