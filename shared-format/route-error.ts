/** A refusal or failure that a caller can show as it is. `status` is HTTP's, or 0 if the host could not be reached. */
export class RouteError extends Error {
  readonly status: number
  readonly code: string

  constructor(status: number, code: string, message: string) {
    super(message)
    this.status = status
    this.code = code
  }
}

/** The value in a route's answer, or its error thrown. DSH answers an unknown path with its own page, so the body decides. */
export function valueOf(status: number, body: string): unknown {
  let json: { error?: { code?: string; message?: string } } | undefined
  try {
    json = JSON.parse(body) as typeof json
  } catch {
    throw new RouteError(status === 200 ? 404 : status, 'not-grove', `The server answered with HTTP ${status}, and not as Grove does.`)
  }
  if (status === 200) return json
  throw new RouteError(status, json?.error?.code ?? 'failed', json?.error?.message ?? `HTTP ${status}`)
}
