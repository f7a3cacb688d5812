import { packPlugin } from './pack.ts'
import { scratch } from './paths.ts'

export default async function setup(): Promise<void> {
  process.env.GROVE_TEST_SCRATCH = scratch('test')
  try {
    process.env.GROVE_TEST_PLUGIN = JSON.stringify(await packPlugin())
  } catch (error) {
    // A broken build fails the tests that use the plugin; the others still run.
    process.env.GROVE_TEST_BUILD_ERROR = String(error)
  }
}
