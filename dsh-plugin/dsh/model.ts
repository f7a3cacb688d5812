import type { Context } from '@deepseek-ai/cordis'

export type ModelPort = object

export const modelPort = (ctx: Context): ModelPort => ({ ...(ctx && {}) })
