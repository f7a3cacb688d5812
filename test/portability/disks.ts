import { join, relative, sep } from 'node:path'

// Other systems' disks, made by spying on this one's.

export const fs = jest.requireActual('node:fs')
const real = { ...fs }
afterEach(() => jest.restoreAllMocks())

/** Has `method` fail with `code` while `isRefused` says so, as Windows does for an open file. */
export function refuse(method: string, code: string, isRefused: (...paths: string[]) => unknown): void {
  jest.spyOn(fs, method).mockImplementation((...paths: string[]) => {
    if (isRefused(...paths)) throw Object.assign(new Error(`${code}: the file is in use`), { code })
    return real[method](...paths)
  })
}

/** Under `root`, any case and either Unicode form finds a name. With `decomposes`, names are stored decomposed, as on HFS+. */
export function ignoreCase(root: string, { decomposes = false } = {}): void {
  const key = (name: string): string => name.normalize().toLowerCase()
  const stored = (name: string): string => (decomposes ? name.normalize('NFD') : name)
  const entry = (folder: string, name: string): string =>
    join(folder, (real.existsSync(folder) && real.readdirSync(folder).find(other => key(other) === key(name))) || stored(name))
  const found = (path: string): string => (String(path).startsWith(root) ? relative(root, path).split(sep).reduce(entry, root) : path)

  for (const method of ['existsSync', 'statSync', 'readdirSync', 'readFileSync', 'writeFileSync', 'mkdirSync', 'rmdirSync', 'unlinkSync']) {
    jest.spyOn(fs, method).mockImplementation((path: string, ...rest) => real[method](found(path), ...rest))
  }
  const { native } = real.realpathSync
  jest.spyOn(fs.realpathSync, 'native').mockImplementation((path: string) => native(found(path)))
  jest.spyOn(fs, 'renameSync').mockImplementation((from: string, to: string) => {
    const [source, taken] = [found(from), found(to)]
    real.renameSync(source, taken)
    real.renameSync(taken, join(taken, '..', stored(to.split(sep).at(-1)!)))
  })
}

/** As on FAT: a file's number comes from its name's place, and its time is kept to two seconds. */
export function beFat(root: string): void {
  jest.spyOn(fs, 'statSync').mockImplementation((path: string, options) => {
    const stats = real.statSync(path, options)
    return stats && String(path).startsWith(root) ? Object.assign(stats, { ino: path.length, mtimeMs: stats.mtimeMs - stats.mtimeMs % 2000 }) : stats
  })
}
