import { readFileSync } from 'node:fs'

/** The most that this process has had resident, in bytes. On Linux, `maxRSS` starts at the size of the parent process. */
export const peakMemory = () =>
  1024 * (process.platform === 'linux' ? Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]) : process.resourceUsage().maxRSS)
