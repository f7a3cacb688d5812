import * as fc from 'fast-check'
import { renderToStaticMarkup } from 'react-dom/server'
import { Prose } from './prose.tsx'

const html = (text: string) => renderToStaticMarkup(<Prose text={text} />)
const shown = (text: string) => html(text).replace(/<[^>]*>/g, '')

test.each(['2 * 3 * 4', 'a*b*c', 'snake_case and __init__', 'f(*args, **kwargs)', 'a[i](j)', 'src/**/*.ts', '#tag', '**half'])('%s stays as written', text => {
  expect(shown(text)).toBe(text)
})

test('code keeps its marks, also under a list item and inside a longer fence', () => {
  expect(html('- run `**a**`\r\n````md\r\n```\r\n# b\r\n````\r\n**c**')).toMatch(/<code>\*\*a\*\*<\/code>.*>```\n# b<\/pre>.*<strong>c</)
})

test('no word is lost, and no text becomes an element that loads or leads anywhere', () => {
  const marks = ['*', '**', '`', '\n', ' ', '|', '\n|-|\n', '# ', '- ', '> ', '![', '[', '](http://x)', '<img src=x>', '词']
  fc.assert(fc.property(fc.array(fc.constantFrom(...marks), { maxLength: 40, size: 'max' }), parts => {
    const text = parts.join('').replace(/`{3,}/g, '`')
    expect(shown(text).split('词')).toHaveLength(text.split('词').length)
    expect(html(text)).not.toMatch(/<(?:img|a)\b/)
  }), { seed: 1, numRuns: 500 })
})
