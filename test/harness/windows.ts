export const isWindows = process.platform === 'win32'

/** True on Windows, where it says that `what` is left out and lists it among Jest's totals. Call it where tests are declared. */
export function leftOutOnWindows(what: string, lacking: string): boolean {
  if (!isWindows) return false
  const notice = `Not tested on Windows, which has no ${lacking}: ${what}`
  process.stderr.write(`${notice}\n`)
  test.todo(notice)
  return true
}
