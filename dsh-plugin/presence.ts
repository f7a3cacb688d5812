import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { isRunning } from './doors/host-address.ts'
import type { Home } from './home.ts'

const folderOf = (home: Home): string => join(home.grove, 'running')

const recordedPids = (home: Home): number[] => (existsSync(folderOf(home)) ? readdirSync(folderOf(home)) : []).map(Number).filter(pid => pid > 0)

/** The DSH processes on this home that have loaded Grove. Unlike the host addresses, they include headless ones. */
export const presentPids = (home: Home): number[] => recordedPids(home).filter(isRunning)

/** It lasts as long as the process, since DSH keeps its sessions loaded when Grove is switched off. */
export function announcePresence(home: Home): void {
  const fileOf = (pid: number): string => join(folderOf(home), String(pid))
  mkdirSync(folderOf(home), { recursive: true, mode: 0o700 })
  for (const pid of recordedPids(home)) if (!isRunning(pid)) rmSync(fileOf(pid), { force: true })
  if (!existsSync(fileOf(process.pid))) process.once('exit', () => rmSync(fileOf(process.pid), { force: true }))
  writeFileSync(fileOf(process.pid), '')
}
