import type { Language } from '../shared-format/model.ts'
import type { Problem, ProblemCode } from '../shared-format/status.ts'
import { problemWords } from '../shared-format/words/problems.ts'

/** A read-only vault fails for every file in it, and the first few say it all. */
const LISTED_PER_CODE = 20

/** What is wrong now. Whoever reports a problem clears it when it has passed. */
export interface Problems {
  report(code: ProblemCode, subject: string, cause?: unknown): void
  /** Without a subject, clears every problem of that code. */
  clear(code: ProblemCode, subject?: string): void
  has(code: ProblemCode): boolean
  list(language: Language): Problem[]
}

export const causeOf = (error: unknown): string => (error instanceof Error ? error.message : String(error)).replace(/\.$/, '')

// Of all the ways to ask `Intl` for the locale, only this one does not first load the list of every locale.
export const systemLanguage = (): Language => (new Intl.PluralRules().resolvedOptions().locale.startsWith('zh') ? 'zh' : 'en')

export const problemOf = (language: Language, code: ProblemCode, subject: string, cause: unknown): Problem =>
  ({ code, subject, message: problemWords[language][code](subject, causeOf(cause)) })

export function createProblems(): Problems {
  const causes = new Map<ProblemCode, Map<string, string>>()
  return {
    report(code, subject, cause = '') {
      causes.set(code, (causes.get(code) ?? new Map<string, string>()).set(subject, causeOf(cause)))
    },
    clear(code, subject) {
      if (subject === undefined) causes.delete(code)
      else causes.get(code)?.delete(subject)
    },
    has: code => Boolean(causes.get(code)?.size),
    list: language => [...causes].flatMap(([code, bySubject]) => [...bySubject].slice(0, LISTED_PER_CODE).map(([subject, cause]) => problemOf(language, code, subject, cause))),
  }
}

/** Returns a function to call with each status. It passes on a problem when it appears, and not again while it lasts. */
export function onNewProblems(tell: (problem: Problem) => void): (status: { problems: Problem[] }) => void {
  let told = new Set<string>()
  return ({ problems }) => {
    const keyOf = ({ code, subject }: Problem): string => `${code} ${subject}`
    for (const problem of problems) if (!told.has(keyOf(problem))) tell(problem)
    told = new Set(problems.map(keyOf))
  }
}
