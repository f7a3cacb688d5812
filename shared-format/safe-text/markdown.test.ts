import * as fc from 'fast-check'
import { hostile, seeded } from '../../test/safe-text/hostile.ts'
import { example, faults, parser, visible } from '../../test/safe-text/judge.ts'
import { codeBlock, codeSpan, MAX_MARKDOWN_LENGTH, safeMarkdown } from './markdown.ts'

const inCallout = text => `> [!quote]\n${text.replace(/^/gm, '> ')}`

describe('text that would act in a vault', () => {
  test.each([
    ['![s](https://e.invalid/p)', 's'],
    ['![s][r]\n\n[r]: https://e.invalid/p', 's [r]: https://e.invalid/p'],
    ['[![badge](https://e.invalid/b)](https://e.invalid)', 'badge'],
    ['<img src="x"> <iframe src="file:///x"></iframe>'],
    ['<%+ tp.file.title %> and <%* run() %>'],
    ['&lt;%+ x %> \\<\\% y', '<%+ x %> <% y'],
    [example('template snippet').answer, '<% 6 * 7 %>'],
    ['```dataviewjs\ndv.list([])\n```', 'dv.list([])'],
    ['`$= dv.current()` `= this.file`', '$= dv.current() = this.file'],
    ['```js\n\n  = 1\n```', '= 1'],
    [example('query block in an answer').answer, 'tag:#diary'],
    ['> - ~~~Mermaid\n>   graph TD', 'graph TD'],
    ['![[Diary]] [[Diary|x]]'],
    [example('colour codes and includes').answer],
    ['- [ ] one\n1. [?] two', '[ ] one [?] two'],
    ['a %% b <!-- c'],
    ['$$ x', '$$ x'],
    ['```sh\nls', 'ls'],
    ['---\ntags: x\n---', 'tags: x'],
    ['text ^turn-1'],
    ['# One\n\nTwo\n---', 'One Two'],
    ['[go](obsidian://new?file=x) <obsidian://open>', 'go (obsidian://new?file=x) <obsidian://open>'],
    ['a[^1] b^[c]\n\n[^1]: note', 'a[^1] b^[c] [^1]: note'],
    ['> [!question] You', '[!question] You'],
    ['due:: today [a:: b]'],
    ['```\n<!-- grove:turn -->\n%% grove:end\n```', '<!-- grove:turn --> %% grove:end'],
  ])('%j is inert and still readable', (source, shown = source) => {
    expect(faults(source)).not.toEqual([])
    expect(faults(safeMarkdown(source))).toEqual([])
    expect(visible(safeMarkdown(source))).toBe(shown)
  })

  test.each(['\\href{x}{y}', '\\require{html}', '\\def\\a{b}', '\\bbox[background:url(x)]{y}', '\\style{a}{b}'])('%s is shown as code', tex => {
    expect(safeMarkdown(`so $${tex}$`)).toBe(`so \`$${tex}$\``)
    expect(safeMarkdown(`$$\n${tex}\n$$`)).toBe(`\`\`\`latex\n${tex}\n\`\`\``)
  })
})

describe('good Markdown', () => {
  test.each([
    example('fence inside a fence').answer,
    '**中文：**加粗, *em*, ~~gone~~, `a<b>`, snake_case, C# and a < b',
    '1. one\n   - inner\n     ```py\n     x = [1]  # note\n     ```\n2. two',
    '- loose\n\n- list\n\n> quote\n>\n> more\n\n---\n\nend',
    '| a   | b |\n|:----|--:|\n| `x\\|y` | one<br>two |',
    'Let $a_1 < b$ and $x[0]$.\n\n$$\n\\begin{aligned}\na &= b \\\\\n\\end{aligned}\n$$',
    'See https://e.invalid/a_b?x=1&y=2#top, or [docs](https://e.invalid/d "Title").',
    '**Note:** `Box<T>*`\n\n**use `*args`**',
  ])('%j is kept as written', source => expect(safeMarkdown(source)).toBe(source))

  test.each([
    [example('ordinary rich answer').answer, `#${example('ordinary rich answer').answer}`],
    [example('remote image').answer, example('remote image').answer.replace('!', '')],
    [example('prompt opening with a fence').prompt, '```py\nx = 1\n```\n\n为什么？'],
    ['# a\r\n## b\r###### c', '### a\n\n#### b\n\n###### c'],
    ['so \\( x^2 \\):\n\\[\na\n=\nb\n\\]', 'so $x^2$:\n\n$$\na\n{}=\nb\n$$'],
    ['costs $5 or $10', 'costs \\$5 or \\$10'],
    ['[error]: timeout', '\\[error]: timeout'],
    ['| a |\n|---|\n| `x|y` |', '| a |\n|---|\n| `x\\|y` |'],
    ['见https://e.invalid/a，然后 **https://e.invalid**', '见<https://e.invalid/a>，然后 **<https://e.invalid>**'],
    ['**`![a](https://e.invalid)**`', '\\*\\*`![a](https://e.invalid)**`'],
    [' \n\n', ''],
  ])('%j becomes %j', (source, result) => expect(safeMarkdown(source)).toBe(result))

  test('breaks keeps the lines of a prompt', () => {
    expect(parser.render(safeMarkdown('a\nb', { breaks: true }))).toBe('<p>a<br>\nb</p>\n')
  })

  test.each([
    ['too long', 'a'.repeat(MAX_MARKDOWN_LENGTH + 1)],
    ['too deep', `${'> '.repeat(200)}deep`],
    ['too many table cells', `${'|a'.repeat(200)}\n${'|-'.repeat(200)}\n${'b\n'.repeat(300)}\n`.repeat(9) + 'end'],
  ])('text that is %s is one code block', (_, source) => expect(safeMarkdown(source)).toBe(`\`\`\`text\n${source}\n\`\`\``))
})

describe('for any text', () => {
  test('nothing active survives, alone or in a callout', () => {
    return fc.assert(fc.property(hostile, fc.boolean(), (source, breaks) => {
      const safe = safeMarkdown(source, { breaks })
      expect(faults(safe)).toEqual([])
      expect(faults(inCallout(safe).replace('[!quote]', 'title\n>'))).toEqual([])
      expect(safe).not.toMatch(/^\s*\n|\n\s*$/)
    }), seeded)
  })

  test('a second pass reads the same', () => {
    return fc.assert(fc.property(hostile, source => {
      expect(visible(safeMarkdown(safeMarkdown(source)))).toBe(visible(safeMarkdown(source)))
    }), seeded)
  })

  test('every word is kept, in order', () => {
    return fc.assert(fc.property(fc.array(hostile, { maxLength: 4 }), parts => {
      const source = parts.map((part, index) => `${part} W${index}W `).join('')
      expect(safeMarkdown(source).match(/W\dW/g)).toEqual(source.match(/W\dW/g))
    }), seeded)
  })

  test('a code block is one inert block of the same text', () => {
    return fc.assert(fc.property(hostile, hostile, (source, language) => {
      const block = codeBlock(source, language)
      expect(faults(block)).toEqual([])
      expect(parser.parse(block, {}).map(token => token.type)).toEqual(['fence'])
      expect(visible(block)).toBe(source.toWellFormed().replaceAll('\0', '').replaceAll('\u200b', '').replace(/\s+/g, ' ').trim())
    }), seeded)
  })

  test('a code span is one inert span', () => {
    return fc.assert(fc.property(hostile, source => {
      const span = codeSpan(`x${source}`, 60)
      expect(faults(span)).toEqual([])
      expect(parser.renderInline(span)).toMatch(/^\u200b?<code>[^<\n]+<\/code>$/)
    }), seeded)
  })
})
