import * as fc from 'fast-check'
import { cardWith, createWorld, occurrences, overlaps } from './world.ts'

const STEPS = [
  'turn', 'turn', 'turn', 'fork', 'title', 'paragraph', 'highlight', 'property', 'outline', 'move card', 'edit card', 'own card', 'delete card',
  'stale canvas', 'stale note', 'windows', 'rename', 'restart', 'lose cache', 'lose state',
] as const

test('turns, edits, stale saves and restarts in any order lose nothing and repeat nothing', () =>
  fc.assert(fc.asyncProperty(fc.array(fc.tuple(fc.constantFrom(...STEPS), fc.nat(), fc.boolean()), { minLength: 12, maxLength: 24 }), async steps => {
    const world = await createWorld({ settings: { formats: ['canvas', 'mindmap', 'outline'] } })
    const logs = [world.logs.create({ title: 'Root' }).turn('P0x').turn('P1x')]
    const prompts = ['P0x', 'P1x']
    const written: string[] = []
    const deleted: string[] = []
    const placed = new Map<string, number>()
    await world.sync()

    const fileWith = (part: string) => world.paths().find(path => world.files()[path]!.includes(part))!
    const noteOf = (log): string => fileWith(`grove_session: ${log.id}`)
    const token = (): string => written[written.push(`U${written.length}x`) - 1]!
    const prompt = (): string => prompts[prompts.push(`P${prompts.length}x`) - 1]!
    const turnCard = (canvas, pick: number) => canvas.nodes.filter(node => node.grove?.turn).at(pick % canvas.nodes.filter(node => node.grove?.turn).length)

    for (const [step, pick, syncs] of steps) {
      const log = logs[pick % logs.length]!
      if (step === 'turn') log.turn(prompt())
      if (step === 'title') log.title(`Title ${pick % 3}`)
      if (step === 'paragraph') world.edit(noteOf(log), text => `${text}\n${token()}\n`)
      if (step === 'highlight') world.edit(noteOf(log), text => text.replace(/Answer to/, () => `==Answer== ${token()} to`))
      if (step === 'property') world.edit(noteOf(log), text => text.replace('grove_kind', () => `mine${written.length}: ${token()}\ngrove_kind`))
      if (step === 'outline') world.edit(fileWith('grove_id: outline'), text => text.replace(/- Answer to.*/, line => `${line} ${token()}`))
      if (step === 'windows') world.edit(noteOf(log), text => `\ufeff${text.replace('\ufeff', '').replace(/\r?\n/g, '\r\n')}`)
      if (step === 'rename') world.move(noteOf(log), `Mine/${pick}-${logs.indexOf(log)}.md`)
      if (step === 'restart') await world.restart()
      if (step === 'lose cache') await world.restart('cache.db')
      if (step === 'lose state') {
        world.age()
        await world.restart('state.db')
      }
      if (step === 'fork') {
        logs.push(log.fork(1 + pick % 2).turn(prompt()))
        await world.sync()
      }
      if (step === 'stale canvas' || step === 'stale note') {
        await world.sync()
        const path = step === 'stale note' ? noteOf(log) : world.path('.canvas')
        const older = world.files()[path]!
        log.turn(prompt())
        await world.sync()
        world.save(path, older)
      }
      if (step.endsWith(' card')) {
        world.editCanvas('.canvas', canvas => {
          const card = turnCard(canvas, pick)
          const free = -1000 * (1 + placed.size + written.length)
          if (step === 'own card') canvas.nodes.push({ id: token(), type: 'text', text: 'Mine', x: free, y: -5000 - 300 * written.length, width: 300, height: 200 })
          else if (step === 'move card' && card) placed.set(card.id, (card.x = free - 500 * steps.length * canvas.nodes.indexOf(card)))
          else if (step === 'edit card' && card) card.text += ` ${token()}`
          else if (card && !/U\d/.test(card.text)) {
            deleted.push(/P\d+x/.exec(card.text)![0])
            placed.delete(card.id)
            canvas.nodes.splice(canvas.nodes.indexOf(card), 1)
            canvas.edges = canvas.edges.filter(({ fromNode, toNode }) => fromNode !== card.id && toNode !== card.id)
          }
        })
      }
      if (syncs) await world.sync()
    }
    await world.sync(1000)

    const files = world.files()
    const all = Object.values(files).join()
    const canvas = world.canvas('.canvas')
    const notes = logs.map(log => files[noteOf(log)]).join()
    expect(written.filter(mine => occurrences(all, mine) !== 1)).toEqual([])
    expect(prompts.filter(text => occurrences(notes, `to: ${text}`) !== 1)).toEqual([])
    expect(prompts.filter(text => occurrences(files[fileWith('grove_id: outline')]!, `to: ${text}`) !== 1)).toEqual([])
    expect(prompts.filter(text => occurrences(files[fileWith('grove_id: map')]!, ` · ${text}`) !== 1)).toEqual([])
    expect(prompts.filter(text => !cardWith(canvas, ` · ${text}`))).toEqual(prompts.filter(text => deleted.includes(text)))
    expect([...placed].filter(([id, x]) => canvas.nodes.find(node => node.id === id).x !== x)).toEqual([])
    expect([overlaps(canvas), world.problems(), Object.keys(files).length]).toEqual([[], [], logs.length + 3])
    // With no base, a link in text that the user has edited counts as theirs, and does not follow a rename.
    if (!['lose state', 'rename'].every(kind => steps.some(([step]) => step === kind))) expect(world.brokenLinks()).toEqual([])
    expect(await world.sync()).toBe(0)
    // With no cache, a start looks at every file afresh.
    await world.restart('cache.db')
    expect(await world.sync()).toBe(0)
    world.close()
  }), { seed: 20270102, numRuns: Number(process.env.GROVE_PROPERTY_RUNS ?? 40) }))
