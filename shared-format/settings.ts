import * as z from 'zod'
import { describeBadKeys } from './bad-keys.ts'
import { LANGUAGES, LEVELS } from './model.ts'

/** Notes are always written, since everything else links to them. */
export const FORMATS = ['canvas', 'mindmap', 'outline', 'forest', 'home', 'base', 'research'] as const
export type Format = (typeof FORMATS)[number]

const absolutePath = z.string().regex(/^(\/|[A-Za-z]:[\\/]|\\\\)/, 'expected an absolute path')

const folder = z
  .string()
  .transform(path => path.split(/[\\/]/).filter(Boolean))
  .refine(
    names => names.length > 0 && names.every(name => /^[^.\s*"<>:|?#^[\]%\p{Cc}]([^*"<>:|?#^[\]%\p{Cc}]*[^.\s*"<>:|?#^[\]%\p{Cc}])?$/u.test(name)),
    'expected a folder inside the vault, such as "DSH" or "AI/DSH", without any of * " < > : | ? # ^ [ ] % or a dot at either end',
  )
  .transform(names => names.join('/'))

/** Strict, because a misspelt `exclude` that was ignored would put private text in the vault. */
export const Settings = z.strictObject({
  vault: absolutePath.nullish(),
  folder: folder.default('DSH'),
  formats: z.array(z.enum(FORMATS)).default([...FORMATS]),
  level: z.enum(LEVELS).default('compact'),
  language: z.enum(['auto', ...LANGUAGES]).default('auto'),
  /** Trees that have been idle for longer are not added to the vault. */
  historyDays: z.number().positive().nullish(),
  exclude: z
    .strictObject({ workspaces: z.array(z.string().min(1)).default([]), conversations: z.array(z.string().min(1)).default([]) })
    .prefault({}),
  /** Lets the bearer token prompt a session that has full access. A sandboxed agent can read that token. */
  tokenMayPromptFullAccess: z.boolean().default(false),
  research: z
    .strictObject({ enabled: z.boolean().default(true), brief: z.boolean().default(false), modelExtraction: z.boolean().default(false) })
    .prefault({}),
})
export type Settings = z.infer<typeof Settings>

/** Throws an error that names each bad key. */
export function parseSettings(json: unknown): Settings {
  const parsed = Settings.safeParse(json)
  if (parsed.success) return parsed.data
  throw new Error(describeBadKeys(parsed.error))
}
