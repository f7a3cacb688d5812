import { randomBytes } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf, readText } from '../files.ts'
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

/** Publishes this process's address, or withdraws it. Clears away those of processes that were killed. */
export function publishAddress(home: Home, address: Omit<HostAddress, 'pid'> | undefined): void {
  const file = join(home.hosts, `${process.pid}.json`)
  if (!address) return rmSync(file, { force: true })
  mkdirSync(home.hosts, { recursive: true, mode: 0o700 })
  for (const other of addressFiles(home)) if (!other.running) rmSync(other.file, { force: true })
  writeFileSync(`${file}.tmp`, JSON.stringify({ ...address, pid: process.pid }), { mode: 0o600 })
  renameSync(`${file}.tmp`, file)
}
