import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { uptime } from 'node:os'
import { join } from 'node:path'
import { isRunning } from './doors/host-address.ts'
import { removeFile, statIfThere } from './files.ts'
import type { Home } from './home.ts'

const CLOCK_SLACK_MS = 60_000

const folderOf = (home: Home): string => join(home.grove, 'running')

const recordedPids = (home: Home): number[] => (existsSync(folderOf(home)) ? readdirSync(folderOf(home)) : []).map(Number).filter(pid => pid > 0)

const fileOf = (home: Home, pid: number): string => join(folderOf(home), String(pid))

/** After a power cut, a recorded pid may be any program's. */
const isLive = (home: Home, pid: number): boolean =>
  isRunning(pid) && (statIfThere(fileOf(home, pid))?.mtimeMs ?? 0) > Date.now() - uptime() * 1000 - CLOCK_SLACK_MS

/** The DSH processes on this home that have loaded Grove. Unlike the host addresses, they include headless ones. */
export const presentPids = (home: Home): number[] => recordedPids(home).filter(pid => isLive(home, pid))

/** It lasts as long as the process, since DSH keeps its sessions loaded when Grove is switched off. */
export function announcePresence(home: Home): void {
  const file = fileOf(home, process.pid)
  mkdirSync(folderOf(home), { recursive: true, mode: 0o700 })
  for (const pid of recordedPids(home)) if (!isLive(home, pid)) removeFile(fileOf(home, pid))
  if (!existsSync(file)) process.once('exit', () => removeFile(file))
  writeFileSync(file, '')
}
