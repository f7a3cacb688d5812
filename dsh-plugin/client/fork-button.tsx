import { Sprout } from 'lucide-react'
import type { ReactNode } from 'react'
import { tabWords } from '../../shared-format/words/tab.ts'
import type { Chat, SessionProps } from './context.ts'
import type { PartProps } from './page.ts'

export function ForkButton({ page, host, sessionId, messageId, useChat, useSession }: PartProps & SessionProps & { messageId: string }): ReactNode {
  const pick = (chat: Chat): number | undefined =>
    [...chat.timeline.turns.values()].find(({ end, data }) => end && data.get('turn-tail')?.closing?.finalNode.messageId === messageId)?.turn
  const useSessionChat = (from: typeof pick): number | undefined => useSession(({ chat }) => from(chat))
  const useEitherChat = useChat ?? useSessionChat
  const turn = useEitherChat(pick)
  if (turn === undefined) return null
  const label = tabWords[host.language].forkHere
  return (
    <button type="button" className="grove-turn-button" aria-label={label} title={label} onClick={() => page.set({ action: { kind: 'fork', sessionId, turn } })}>
      <Sprout size={17} strokeWidth={1.8} />
    </button>
  )
}
