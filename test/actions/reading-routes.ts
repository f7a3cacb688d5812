import type { Call } from '../../shared-format/contract/index.ts'
import { valueOf } from '../../shared-format/route-error.ts'
import type { Dsh } from '../harness/dsh.ts'
import { groveFetch } from '../harness/grove.ts'

/** Calls routes with the token. A refusal rejects with its status, code and message. */
export const routesOf = (dsh: () => Dsh): Call => async (name, input, signal) => {
  const response = await groveFetch(dsh(), name, { method: 'POST', body: JSON.stringify(input), signal, headers: { 'accept-language': 'en' } })
  return valueOf(response.status, await response.text()) as never
}
