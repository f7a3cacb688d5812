import { ideaIn, sentencesOf } from '../../shared-format/research/ideas.ts'
import development from './reasoning-dev.json'
import heldOut from './reasoning-held-out.json'

/** An extracted idea is right only if its sentence is labelled with the same kind. "-" labels narration. */
function score(passages: string[][][]) {
  const sentences = passages.flatMap(passage => {
    const text = passage.map(([, sentence]) => sentence).join(/\p{Script=Han}/u.test(passage[0][1]) ? '' : ' ')
    return sentencesOf(text).map(sentence => ({ sentence, label: passage.find(([, whole]) => whole.includes(sentence))?.[0], kind: ideaIn(sentence)?.kind }))
  })
  const found = sentences.filter(({ kind }) => kind)
  const ideas = passages.flat().filter(([label]) => label !== '-').length
  return { sentences: passages.flat().length, ideas, found: found.length, right: found.filter(({ kind, label }) => kind === label).length }
}

test('the set that the rules were tuned on', () => {
  const { ideas, found, right } = score(development)
  expect(right).toBe(found)
  expect(right / ideas).toBeGreaterThan(0.8)
})

// Tuning on this set spends it: write a new one first.
test('the held-out set has the figures in docs/research.md', () => {
  expect(score(heldOut)).toEqual({ sentences: 144, ideas: 50, found: 34, right: 33 })
})
