import { Plus, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { titleOf } from '../../shared-format/render/phrases.ts'
import { fileWords } from '../../shared-format/words/files.ts'
import { actionWords } from '../../shared-format/words/view-actions.ts'
import { Button, IconButton, Segments } from '../controls/button.tsx'
import { TextField } from '../controls/field.tsx'
import { Notice } from '../controls/notice.tsx'
import { once, useDraft } from './drafts.ts'
import { type ActionProps, Frame, lastEndedTurn, Target, useBranch, useSending } from './frame.tsx'

const MAX_PROMPTS = 12

export function AskDialog(props: ActionProps<'ask'>): ReactNode {
  const { host, action: { sessionId, card, ...action }, onClose } = props
  const { call } = host
  const words = actionWords[host.language]
  const { branch, error } = useBranch(host, sessionId)
  const task = useSending(host)
  const { fields, change, discard, edited } = useDraft<{ prompts: string[]; where: 'fork' | 'tip' }>(
    JSON.stringify(props.action),
    { prompts: [action.prompt ?? ''], where: action.turn === undefined && !card ? 'tip' : 'fork' },
  )
  const { prompts } = fields
  const turn = action.turn ?? (branch && lastEndedTurn(branch))
  // A card's answer is always a fork. A choice to continue outlasts new turns: one may be this prompt, sent with its answer lost.
  const mayContinue = !card && prompts.length === 1 && (action.turn === undefined || action.turn === branch?.lastTurn || fields.where === 'tip')
  const continues = mayContinue && fields.where === 'tip'

  async function fanOut(): Promise<string> {
    const { branches, notice } = await once('fan-out', { sessionId, turn: turn ?? 0, prompts }, request => call('fan-out', request))
    const causes = branches.flatMap(made => ('error' in made ? [made.error.message] : []))
    if (causes.length === 0) return [...branches.map(made => ('title' in made ? words.created(made.title) : '')), notice].join(' ')
    change({ where: 'fork', prompts: prompts.filter((_, index) => 'error' in (branches[index] ?? {})) })
    throw new Error(words.someFailed(branches.length - causes.length, [...new Set(causes)].join(' ')))
  }

  async function send(): Promise<string> {
    const [prompt = ''] = prompts
    if (prompts.length > 1) return fanOut()
    if (continues) {
      await once('ask', { sessionId, prompt }, request => call('ask', request))
      return words.sent(titleOf(fileWords[host.language], branch ?? { title: '' }))
    }
    const fork = await once('fork', { sessionId, turn: turn ?? 0, prompt, card }, request => call('fork', request))
    return `${words.sent(fork.title)} ${fork.notice}`
  }

  const run = (): void => task.run(async () => {
    host.notify(await send())
    discard()
    onClose()
  })

  const submit = { label: prompts.length > 1 ? words.fanOut(prompts.length) : words.send, ready: branch !== undefined && prompts.every(text => text.trim()), run }
  return (
    <Frame {...props} busy={task.busy} error={task.error ?? error} edited={edited} submit={submit}>
      {mayContinue && <Segments label={words.askWhere} value={fields.where} options={[['fork', words.inFork], ['tip', words.atTip]]} onChange={where => change({ where })} />}
      <Target host={host} branch={branch} turn={continues ? undefined : turn}>{continues ? words.continues : turn !== undefined && words.keeps(turn)}</Target>
      {prompts.map((prompt, index) => (
        <div key={index} className="grove-removable">
          <TextField
            label={prompts.length > 1 ? words.promptNumber(index + 1) : words.prompt} hint={index === prompts.length - 1 ? words.exactly : undefined}
            rows={prompts.length > 1 ? 2 : action.prompt ? 10 : 5} value={prompt} onChange={text => change({ prompts: prompts.with(index, text) })}
          />
          {prompts.length > 1 && <IconButton icon={X} label={words.removePrompt(index + 1)} onClick={() => change({ prompts: prompts.toSpliced(index, 1) })} />}
        </div>
      ))}
      {!continues && prompts.length < MAX_PROMPTS && <div><Button icon={Plus} onClick={() => change({ prompts: [...prompts, ''] })}>{words.addPrompt}</Button></div>}
      {!continues && <Notice>{words.notRewound}</Notice>}
    </Frame>
  )
}
