import type { Context } from '@deepseek-ai/cordis'
import type { Dispatch } from './request.ts'

export const openResearchDoors = (ctx: Context, dispatch: Dispatch): void => void [ctx, dispatch]
