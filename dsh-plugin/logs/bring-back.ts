/** The producer that a bring-back's message names as its source. It is in users' logs, so it must never change. */
export const BRING_BACK_SOURCE = 'grove-bring-back'

/** dsh-conversation-tree sends its hand-overs as ordinary prompts that start with this line. */
export const OLD_FRAME = /^【对话树摘要 · 来自「.*」】\r?\n/
