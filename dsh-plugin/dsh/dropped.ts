import { BRING_BACK_SOURCE, producerOf } from '../logs/bring-back.ts'
import type { LoggedEvent } from './events.ts'

/** DSH logs a stop and the user's own removal from the queue alike. Only a stop ends the turn in the same breath. */
const SAME_BREATH_MS = 1000

export interface Message {
  id: string
  source: { kind: string; plugin?: string }
}

interface Splice {
  target: string
  start: number
  removedCount?: number
  inserted: Message[]
}

interface TurnEnd {
  reason: { kind: string; reason?: { kind: string } }
}

export const isBringBack = ({ source }: Message): boolean => producerOf(source) === BRING_BACK_SOURCE

const isStop = ({ reason }: TurnEnd): boolean => reason.kind === 'interrupted' || reason.reason?.kind === 'disposed'

/** The bring-backs in these events that never reached the conversation: added context, and those that a stop took from the queue. */
export function droppedBringBacks(events: readonly LoggedEvent[]): Message[] {
  const dropped = new Map<string, Message>()
  const queue: Message[] = []
  const removed = new Map<string, { message: Message; time: number }>()
  for (const { type, data, time = 0 } of events) {
    if (type === 'user/message') for (const waiting of [dropped, removed]) waiting.delete((data as Message).id)
    if (type === 'turn/end' && isStop(data as TurnEnd)) {
      for (const [id, gone] of removed) if (time - gone.time < SAME_BREATH_MS) dropped.set(id, gone.message)
    }
    if (type !== 'agent/inbox/spliced') continue
    const { target, start, removedCount = 0, inserted } = data as Splice
    if (target === 'next-step') for (const message of inserted.filter(isBringBack)) dropped.set(message.id, message)
    else for (const message of queue.splice(start, removedCount, ...inserted).filter(isBringBack)) removed.set(message.id, { message, time })
  }
  return [...dropped.values()].filter(({ id }) => !queue.some(message => message.id === id))
}
