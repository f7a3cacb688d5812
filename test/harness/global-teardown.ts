import { rmSync } from 'node:fs'

export default function teardown(): void {
  const folder = process.env.GROVE_TEST_SCRATCH
  delete process.env.GROVE_TEST_SCRATCH
  if (folder) rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
}
