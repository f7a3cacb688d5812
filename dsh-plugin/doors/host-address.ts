import { execFileSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, sep } from 'node:path'
import { codeOf, readText, realPath, removeFile, replaceFile } from '../files.ts'
import type { Home } from '../home.ts'

/** How a program on this machine reaches one running DSH. */
export interface HostAddress {
  origin: string
  token: string
  pid: number
}

export const newToken = (): string => randomBytes(32).toString('base64url')

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return codeOf(error) === 'EPERM'
  }
}

function addressFiles(home: Home): { file: string; running: boolean }[] {
  const names = existsSync(home.hosts) ? readdirSync(home.hosts).filter(name => /^[1-9]\d*\.json$/.test(name)) : []
  return names.map(name => ({ file: join(home.hosts, name), running: isRunning(parseInt(name)) }))
}

export function runningHosts(home: Home): HostAddress[] {
  return addressFiles(home).flatMap(({ file, running }) => (running ? [JSON.parse(readText(file)) as HostAddress] : []))
}

/** Windows ignores modes. A folder in the user's profile inherits private access there, but one such as `D:\dsh` is open to every account. */
function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  if (process.platform !== 'win32' || realPath(folder).startsWith(realPath(homedir()) + sep)) return
  // By full path, since Windows looks for a program in the working folder first.
  const system = (program: string, ...args: string[]): string =>
    execFileSync(join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', program), args, { encoding: 'utf8', windowsHide: true, timeout: 10_000 })
  const account = /"(S-1-[\d-]+)"\s*$/.exec(system('whoami.exe', '/user', '/fo', 'csv', '/nh'))?.[1]
  if (!account) throw new Error(`${folder} cannot be made private, because Windows did not name this account`)
  system('icacls.exe', folder, '/inheritance:r', '/grant:r', `*${account}:(OI)(CI)F`)
}

/** Publishes this process's address, or withdraws it. Clears away those of processes that were killed. */
export function publishAddress(home: Home, address: Omit<HostAddress, 'pid'> | undefined): void {
  const file = join(home.hosts, `${process.pid}.json`)
  if (!address) return removeFile(file)
  makePrivateFolder(home.hosts)
  for (const other of addressFiles(home)) if (!other.running) removeFile(other.file)
  replaceFile(file, JSON.stringify({ ...address, pid: process.pid }), 0o600)
}
