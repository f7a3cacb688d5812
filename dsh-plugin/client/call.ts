import type { Call, Output } from '../../shared-format/contract/index.ts'
import type { Language } from '../../shared-format/model.ts'
import { RouteError, valueOf } from '../../shared-format/route-error.ts'
import { viewWords } from '../../shared-format/words/view.ts'

const visibilityChange = (): Promise<unknown> => new Promise(resolve => document.addEventListener('visibilitychange', resolve, { once: true }))

/** A browser has six connections to DSH for all its tabs together, so a hidden tab must not hold one open. */
async function whileVisible<Value>(request: (signal: AbortSignal) => Promise<Value>, signal?: AbortSignal): Promise<Value> {
  for (;;) {
    if (document.hidden) await visibilityChange()
    const hidden = new AbortController()
    const hide = (): void => hidden.abort()
    document.addEventListener('visibilitychange', hide)
    try {
      return await request(AbortSignal.any(signal ? [signal, hidden.signal] : [hidden.signal]))
    } catch (error) {
      if (!hidden.signal.aborted) throw error
    } finally {
      document.removeEventListener('visibilitychange', hide)
    }
  }
}

export const createCall = (language: () => Language): Call => (name, input, signal) => {
  async function request(until?: AbortSignal): Promise<Output<typeof name>> {
    const headers = { 'content-type': 'application/json', 'accept-language': language() }
    const [status, body] = await fetch(`api/dsh-grove?route=${name}`, { method: 'POST', headers, body: JSON.stringify(input), signal: until })
      .then(async response => [response.status, await response.text()] as const)
      .catch(() => Promise.reject(new RouteError(0, 'unreachable', viewWords[language()].unreachable)))
    return valueOf(status, body) as Output<typeof name>
  }
  return name === 'changes' ? whileVisible(request, signal) : request(signal)
}
