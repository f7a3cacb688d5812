import { outlineTree } from './outline-tree.ts'

const outline = (turns: number): string => ['# Tree', '', ...Array.from({ length: turns }, (_, n) =>
  `- **${n + 1}** Question [↗](Tree.md#^turn-${n + 1}) <!-- grove:a${n} sum${turns} -->\n  - Answer\n  - Tools`)].join('\n')

const folds = root => root.children.map(({ payload }) => payload.fold)

test('a long outline opens folded, and growing past the limit folds nothing that was open', () => {
  expect(new Set(folds(outlineTree(outline(40))))).toEqual(new Set([1]))
  expect(folds(outlineTree(outline(40), outlineTree(outline(39))))).toEqual([...Array(39).fill(0), 1])
})

test('the rows of a turn lead to that turn', () => {
  expect(outlineTree(outline(2)).children[1].children.map(({ payload }) => decodeURI(payload.href))).toEqual(['Tree.md#^turn-2', 'Tree.md#^turn-2'])
})
