import type { Context } from '@deepseek-ai/cordis'
import type { Dispatch } from './request.ts'

export const openAgentDoors = (ctx: Context, dispatch: Dispatch): void => void [ctx, dispatch]
