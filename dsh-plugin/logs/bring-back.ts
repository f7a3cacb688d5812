/** The producer that a bring-back's message names as its source. It is in users' logs, so it must never change. */
export const BRING_BACK_SOURCE = 'grove-bring-back'

/** Who wrote a message. Format 4 renames `plugin` sources after their producer. */
export const producerOf = ({ kind, plugin }: { kind: string; plugin?: string }): string => (plugin ?? kind).replace(/^plugin:/, '')

/** dsh-conversation-tree sends its hand-overs as ordinary prompts that start with this line. */
export const OLD_FRAME = /^【对话树摘要 · 来自「.*」】\r?\n/
