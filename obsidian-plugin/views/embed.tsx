import { MarkdownRenderChild } from 'obsidian'
import { createRoot } from 'react-dom/client'
import { GroveView } from '../../shared-view/index.ts'
import type { Grove } from '../grove.ts'
import { toViewName, type TreeState } from './tree-view.tsx'

type Embed = TreeState & { height?: number }

/** The block's options, or the first line that is not one. */
function parseEmbed(source: string): Embed | string {
  const embed: Embed = {}
  for (const line of source.split('\n').map(text => text.trim()).filter(Boolean)) {
    const [, key, value = ''] = /^(\w+)\s*[:：]\s*["']?(.+?)["']?$/.exec(line) ?? []
    const height = Number(value.replace(/px$/, ''))
    if (key === 'session') embed.sessionId = value
    else if (key === 'view' && toViewName(value)) embed.view = toViewName(value)
    else if (key === 'height' && height >= 200 && height <= 2000) embed.height = height
    else return line
  }
  return embed
}

export function registerEmbed({ plugin, host, words }: Grove): void {
  const roots = new Set<() => void>()
  plugin.register(() => roots.forEach(unmount => unmount()))

  plugin.registerMarkdownCodeBlockProcessor('dsh-grove', (source, element, context) => {
    const embed = parseEmbed(source)
    if (typeof embed === 'string') return void element.createEl('p', { cls: 'grove-problem', text: words.badEmbed(embed) })
    const frame = element.createDiv('grove-embed')
    if (embed.height) frame.setCssProps({ '--grove-embed-height': `${embed.height}px` })
    const root = createRoot(frame)
    root.render(<GroveView host={host} sessionId={embed.sessionId} initialView={embed.view ?? (embed.sessionId ? 'tree' : 'forest')} embedded />)

    // The note may close first, or the plugin may be turned off first.
    const unmount = (): void => void (roots.delete(unmount) && root.unmount())
    roots.add(unmount)
    const child = new MarkdownRenderChild(element)
    child.register(unmount)
    context.addChild(child)
  })
}
