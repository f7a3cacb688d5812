import * as z from 'zod'

/** Who is calling: DSH's own page, a program with the bearer token, a model's tool call, or a slash command. */
export type Door = 'page' | 'token' | 'tool' | 'command'

export interface Route<Input extends z.ZodType = z.ZodType, Output = unknown> {
  input: Input
  /** It changes nothing, so it also answers GET, with its input in the query. */
  reads: boolean
  doors: readonly Door[]
  /** Its answer is not redacted. */
  verbatim: boolean
  /** Only a type. */
  output?: Output
}

type Options = Partial<Pick<Route, 'doors' | 'verbatim'>>

const define = (reads: boolean) => <Output>(options: Options = {}) =>
  <Shape extends z.ZodRawShape>(shape: Shape): Route<z.ZodObject<Shape>, Output> =>
    ({ input: z.object(shape), reads, doors: ['page', 'token'], verbatim: false, ...options })

/** `query<Output>()({ ...input })` */
export const query = define(true)
export const action = define(false)

export const id = z.string().min(1).max(200)
/** A whole number, which a query string gives as digits. */
export const count = z.union([z.int().min(0), z.string().regex(/^\d{1,9}$/).transform(Number)])
export const MAX_TEXT_CHARS = 1_000_000
export const text = z.string().max(MAX_TEXT_CHARS).regex(/\S/, 'expected some text')

export interface ErrorBody {
  error: { code: string; message: string }
}
