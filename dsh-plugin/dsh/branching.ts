import type { Context } from '@deepseek-ai/cordis'

export type BranchingPort = object

export const branchingPort = (ctx: Context): BranchingPort => ({ ...(ctx && {}) })
