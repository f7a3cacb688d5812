// `npm run demo`: a real DSH with Grove and a scripted model, in a scratch home.
import { cpSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { createDsh } from '../harness/dsh.ts'
import { groveStatus, nameVault, notesOf, readVault } from '../harness/grove.ts'
import type { ModelRequest, Reply } from '../harness/model.ts'
import { packPlugin } from '../harness/pack.ts'
import { root, writeFiles } from '../harness/paths.ts'
import { until } from '../harness/until.ts'
import { rateLimit } from './rate-limit.ts'
import { slowOrders } from './slow-orders.ts'
import { weighUp } from './weigh-up.ts'

function improvise({ prompt }: ModelRequest): Reply {
  const text = /\p{Script=Han}/u.test(prompt)
    ? '我是演示用的脚本模型，没法真正回答，不过**这一轮马上就会出现在你的 Obsidian 仓库里**。试试从前面任意一轮分叉，看画布上长出新的分支。'
    : 'I am the demo\'s scripted model, so I cannot really answer, but **this turn is on its way to your vault**. '
      + 'Fork from any earlier turn and watch the canvas grow a branch.'
  return { text, pace: 15 }
}

const { values: { once } } = parseArgs({ options: { once: { type: 'boolean' } } })
const folder = join(root, '.cache', 'demo')
rmSync(folder, { recursive: true, force: true })
const dsh = await createDsh({ folder })
const vault = nameVault(dsh.home, join(folder, 'vault'))
dsh.model.fallback = improvise
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void dsh.stop().then(() => process.exit()))

try {
  console.log('Building Grove and installing it into DSH ...')
  const { tarball, dist } = await packPlugin(join(folder, 'plugin'))
  await dsh.install(tarball)
  cpSync(join(dist, 'obsidian'), join(vault, '.obsidian/plugins/dsh-grove'), { recursive: true })
  writeFiles(vault, { '.obsidian/community-plugins.json': '["dsh-grove"]' })
  await dsh.start()
  console.log('Playing the conversations ...')
  const [chinese, english] = [await slowOrders(dsh), await rateLimit(dsh)]
  await weighUp(dsh, Object.keys(english))
  const lastAnswers = Object.entries({ ...chinese, ...english })
  await until(async () => {
    const status = await groveStatus(dsh)
    const files = readVault(vault)
    const missing = lastAnswers.filter(([id, phrase]) => !notesOf(files, id).some(note => note.includes(phrase)))
    if (status.state === 'current' && missing.length === 0) return true
    throw new Error(`Not yet in a note: ${JSON.stringify(missing)}\nGrove reports: ${JSON.stringify(status)}\n${dsh.output}`)
  }, { what: 'the vault to be written' })

  console.log(`\nGrove wrote ${Object.keys(readVault(vault)).length} files for ${lastAnswers.length} conversations and branches.\n`)
  console.log(`  DSH:    ${dsh.origin}${once ? ' (now stopped)' : ''}\n  Vault:  ${vault}\n`)
  console.log('In Obsidian, choose "Open folder as vault" and pick that folder.')
  console.log(`Grove's Obsidian plugin is in it. To connect it, set "DSH home" in its settings to ${dsh.home}`)
  if (!once) {
    console.log('Chat or fork in DSH, and the vault follows. Ctrl+C stops the demo.')
    await new Promise(() => {})
  }
} finally {
  await dsh.dispose()
}
