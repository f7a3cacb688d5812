import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
  const files = readdirSync(folder).filter(file => /^(licen[cs]e|copying|notice)/i.test(file)).sort()
  const texts = files.map(file => readFileSync(join(folder, file), 'utf8').replaceAll('\r', '').trim())
  const text = texts.length > 0 ? texts.join('\n\n') : `${license}, by ${author?.name ?? author ?? 'its authors'}. The package has no licence file.`
  return `## ${name} ${version}\n\n\`\`\`\`text\n${text}\n\`\`\`\`\n`
}

/** The licence of each package that has code in the bundles, from esbuild's account of them. */
export function thirdPartyNotices(root, metafiles) {
  const inputs = metafiles.flatMap(({ outputs }) => Object.values(outputs).flatMap(({ inputs }) => Object.entries(inputs)))
  const folders = inputs.flatMap(([path, { bytesInOutput }]) => (bytesInOutput > 0 && /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]) || [])
  const notices = [...new Set(folders)].sort().map(folder => noticeOf(join(root, folder)))
  return ['# Third-party notices\n\nThe files in this folder bundle code from these packages.\n', ...notices].join('\n')
}
