// `npm run pictures`, after `npm run demo -- --once`: draws the demo vault's canvases, maps and outlines into a folder.
import { mkdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { readVault } from '../harness/grove.ts'
import { root } from '../harness/paths.ts'
import { mermaidBlocks, openPictures } from '../harness/pictures.ts'

const folder = join(root, '.cache', 'pictures')
mkdirSync(folder, { recursive: true })
const pictures = await openPictures({ scale: 1.5 })
for (const [path, text] of Object.entries(readVault(join(root, '.cache', 'demo', 'vault')))) {
  const file = join(folder, `${basename(path)}.png`)
  if (path.endsWith('.canvas')) await (await pictures.canvas(text, { width: 1600, height: 1000 })).screenshot(file)
  else if (text.includes('grove_id: map-')) await (await pictures.mermaid(mermaidBlocks(text)[0]!)).screenshot(file)
  else if (text.includes('grove_id: outline-')) await (await pictures.outline(text, { width: 1600, height: 1000 })).screenshot(file)
}
await pictures.close()
console.log(`The pictures are in ${folder}`)
