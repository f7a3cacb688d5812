import { groupBy } from '../../../shared-format/group.ts'
import type { Branch, Tree } from '../../../shared-format/model.ts'
import { ownNote } from '../../../shared-format/render/annotations.ts'
import { titleOf } from '../../../shared-format/render/phrases.ts'
import { plainLine } from '../../../shared-format/safe-text/line.ts'
import { agentWords } from '../../../shared-format/words/agent.ts'
import { fileWords } from '../../../shared-format/words/files.ts'
import type { Caller, Host } from '../host.ts'
import { awaitHistory, freshSession, locateBranch } from '../locate.ts'
import { exportFile } from '../reading/export.ts'
import { allTrees, newestFirst } from '../reading/relatives.ts'
import { shortId, shown, usageError } from './text.ts'

const TEXT_COLUMNS = 70

function lineOf(branch: Branch, { language, sessionId }: Caller): string {
  const words = agentWords[language]
  const { id, parent, turns, mark } = branch
  const facts = [
    shortId(id),
    parent && words.after(parent.turn),
    words.turns(turns.length),
    branch.kind === 'subagent' && words.subagent,
    branch.state === 'running' && words.running,
    branch.unread && id !== sessionId && words.unread,
    branch.archived && words.archived,
    mark && words[mark.kind],
    branch.returns.some(({ source }) => source === id) && words.broughtBack,
  ]
  const note = plainLine(ownNote(branch), TEXT_COLUMNS)
  return [plainLine(titleOf(fileWords[language], branch), TEXT_COLUMNS), `(${facts.filter(Boolean).join(' · ')})`, note && `— ${note}`, id === sessionId && words.here]
    .filter(Boolean).join(' ')
}

function draw({ branches }: Tree, caller: Caller): string {
  const children = groupBy(branches, ({ parent }) => parent?.id)
  const indents = new Map<string | undefined, string>()
  return branches.map(branch => {
    if (!branch.parent) return lineOf(branch, caller)
    const indent = indents.get(branch.parent.id) ?? ''
    const isLast = children.get(branch.parent.id)?.at(-1) === branch
    indents.set(branch.id, indent + (isLast ? '   ' : '│  '))
    return indent + (isLast ? '└─ ' : '├─ ') + lineOf(branch, caller)
  }).join('\n')
}

export async function treeCommand(host: Host, caller: Caller, sessionId: string, command: string, line: string): Promise<string> {
  if (line === 'outline' || line === 'mindmap') {
    return shown((await exportFile(host, { sessionId, format: line, scope: 'tree', level: 'compact' }, caller)).text, caller)
  }
  if (line !== '' && line !== 'all') throw usageError(command, agentWords[caller.language].treeHint, caller)
  await awaitHistory(host, caller)
  const { header } = await freshSession(host, sessionId, caller)
  const all = line === 'all' ? newestFirst(allTrees(host.grove.forest).filter(({ workspace }) => workspace === header.cwd)) : []
  const trees = all.length > 0 ? all : [(await locateBranch(host, sessionId, caller)).tree]
  return shown(trees.map(tree => draw(tree, caller)).join('\n'), caller)
}
