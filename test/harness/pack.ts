import { execFile } from 'node:child_process'
import { cpSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { root, scratch } from './paths.ts'

export interface PackedPlugin {
  /** What `dsh plugin add` takes. */
  tarball: string
  /** The fresh build: plugin.js, cli.js and the rest. */
  dist: string
}

/** Builds the plugin from source and packs it as it would be published, leaving the checkout's dist/ alone. */
export async function packPlugin(folder = scratch('pack')): Promise<PackedPlugin> {
  const node = (args: string[], cwd: string): Promise<unknown> => promisify(execFile)(process.execPath, args, { cwd })
  const stage = join(folder, 'package')
  const packed = { tarball: join(folder, 'dsh-grove.tgz'), dist: join(stage, 'dist') }
  await node([join(root, 'scripts/build.mjs'), packed.dist], root)
  const { files } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')) as { files: string[] }
  for (const name of ['package.json', ...files]) {
    if (name !== 'dist' && existsSync(join(root, name))) cpSync(join(root, name), join(stage, name), { recursive: true })
  }
  await node([join(root, 'node_modules/pnpm/bin/pnpm.cjs'), 'pack', '--out', packed.tarball], stage)
  return packed
}

/** The plugin that was packed for this Jest run. Throws the build's error if there was one. */
export function packedPlugin(): PackedPlugin {
  const { GROVE_TEST_PLUGIN: packed, GROVE_TEST_BUILD_ERROR: error } = process.env
  if (!packed) throw new Error(error ?? 'Only tests under test/ get a packed plugin; elsewhere call packPlugin().')
  return JSON.parse(packed) as PackedPlugin
}
