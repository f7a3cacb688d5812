import * as z from 'zod'

/** The formats whose rows are folded straight from the file. DSH's services convert the others. */
export const KNOWN_FORMATS = [0, 4]

export const Header = z.object({
  version: z.number(),
  id: z.string().min(1),
  createdAt: z.number(),
  cwd: z.string().default(''),
  origin: z.string().optional(),
  parentSession: z.string().optional(),
  /** Format 0: events below this `seq` are copied from another session. */
  seedLength: z.number().optional(),
})
export type Header = z.infer<typeof Header>

const HeaderRow = z.object({ type: z.literal('session') })

export function parseHeader(row: unknown): Header {
  const header = HeaderRow.safeParse(row).success && Header.safeParse(row).data
  if (!header) throw new Error('it is not a DSH session log: the first line is not a session header')
  return header
}

export function requireKnownFormat({ version }: Header): void {
  if (!KNOWN_FORMATS.includes(version)) {
    throw new Error(`the log is in format version ${version}; without a running DSH, Grove reads versions ${KNOWN_FORMATS.join(' and ')}`)
  }
}
