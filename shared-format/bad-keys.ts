import type { z } from 'zod'

/** What is wrong with a value, naming each bad key. */
export const describeBadKeys = ({ issues }: Pick<z.ZodError, 'issues'>): string =>
  issues.map(({ path, message }) => (path.length > 0 ? `"${path.join('.')}": ${message}` : message)).join('; ')
