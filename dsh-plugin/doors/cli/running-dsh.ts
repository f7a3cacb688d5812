import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import { name } from '../../../package.json'
import { readText } from '../../files.ts'
import type { Home } from '../../home.ts'
import { presentPids } from '../../presence.ts'

const Profile = z.object({ dsh: z.object({ profile: z.object({ bundles: z.array(z.string()) }) }) })

const DSH_COMMAND = /\bnode(\.exe)?"?\s.*([\\/]dsh(\s|$)|@deepseek-ai[\\/]dsh[\\/])|deepseek[ -]?harness(\.exe|\.app|\.appimage)|^dsh(\s|$)/i
/** This very command, and `dsh plugin`, which may be running it. */
const NO_HOST = /(dsh|bin\.js)"? plugin |(dsh-grove|cli\.js)"? purge\b/

/** A profile whose patch names Grove may have switched it off. */
function loadsGrove(profile: string): boolean {
  const patch = join(profile, 'cordis.patch.yml')
  const bundles = Profile.safeParse(JSON.parse(readText(join(profile, 'package.json')))).data?.dsh.profile.bundles
  return bundles?.includes(name) === true && !(existsSync(patch) && readText(patch).includes('grove'))
}

/** The pids in a listing of "pid command" lines that look like DSH. */
export function dshIn(listing: string): number[] {
  return listing.split(/\r?\n/).flatMap(line => {
    const [, pid, command = ''] = /^\s*(\d+) (.*)/.exec(line) ?? []
    return DSH_COMMAND.test(command) && !NO_HOST.test(command) ? [Number(pid)] : []
  })
}

function listProcesses(): string {
  const [program, ...parameters] = process.platform === 'win32'
    ? ['powershell', '-NoProfile', '-Command', "Get-CimInstance Win32_Process | ForEach-Object { '{0} {1}' -f $_.ProcessId, $_.CommandLine }"] as const
    : ['ps', '-A', '-ww', '-o', 'pid=', '-o', 'args='] as const
  return execFileSync(program, parameters, { encoding: 'utf8', maxBuffer: 2 ** 28, windowsHide: true })
}

/** The DSH processes that might be using this home. One without Grove leaves no trace there, so with such a profile every DSH counts. */
export function possibleHosts(home: Home): number[] {
  const present = presentPids(home)
  if (present.length > 0) return present
  const folder = join(home.root, 'profiles')
  const profiles = (existsSync(folder) ? readdirSync(folder) : []).map(entry => join(folder, entry)).filter(path => existsSync(join(path, 'package.json')))
  return profiles.length > 0 && profiles.every(loadsGrove) ? [] : dshIn(listProcesses())
}
