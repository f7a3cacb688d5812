// A parser would be too slow here, and would take `__init__`, `<String>` and backslashes from prompts that never meant Markdown.

const FENCE = /^(`{3,}(?=[^`]*$)|~{3,})/
const PREFIX = /^(?:>+ |>+$|[-*+] +(?:\[[ xX]\] )?|#{1,6} +){1,8}/
const RULE = /^(?:[-=*_|:][-=*_|: ]{2,}|\$\$)$/
const INLINE = new RegExp([
  /(?<!`)(?<ticks>`{1,3})(?!`)(?<code>.{1,500}?)(?<!`)\k<ticks>(?!`)/,
  /(?<![\w\])])!?\[(?<label>(?:[^[\]]|\[[^[\]]{0,40}\]){0,200})\]\((?:[^\s()]|\([^\s()]{0,80}\)){1,2000}(?: "[^"]{0,200}")?\)/,
  /<(?<url>https?:[^\s<>]{1,500})>/,
  /(?<![\w*/\\])(?<mark>\*{2,3}|~~|\*(?![.,)]))(?![\s*/])(?<inner>.{1,300}?)(?<![\s*/(])\k<mark>(?![\w*])/,
].map(part => part.source).join('|'), 'g')

function stripInline(line: string): string {
  if (!/[`[<*~]/.test(line)) return line
  return line.replace(INLINE, (...match: unknown[]) => {
    const { code, url, label, inner } = match.at(-1) as Record<string, string | undefined>
    return code ?? url ?? stripInline(label ?? inner ?? '')
  })
}

/** Takes out what is surely markup, and keeps whatever might be text. */
export function stripMarkup(markdown: string): string {
  let fence = ''
  return markdown.split('\n').map(source => {
    const line = source.trim()
    const text = line.replace(PREFIX, '')
    const marker = FENCE.exec(text)?.[1]
    if (fence) {
      if (marker !== text || !marker.startsWith(fence)) return line
      fence = ''
      return ''
    }
    if (marker) {
      fence = marker
      return text.slice(marker.length).replace(/^ ?[\w+#-]*$/, '')
    }
    return RULE.test(text) ? '' : stripInline(text.startsWith('|') && text.endsWith('|') ? text.slice(1, -1) : text)
  }).join(' ')
}
