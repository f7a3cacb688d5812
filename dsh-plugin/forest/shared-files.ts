import { groupBy } from '../../shared-format/group.ts'
import type { Branch } from '../../shared-format/model.ts'

const OTHERS_NAMED = 5

/** A branch's last change to a file. A subagent's change counts as made by the turn that started it. */
interface Change {
  path: string
  author: Branch
  branch: Branch
  turn: number
}

/** Forks share one working folder. Marks each file that two branches changed without either having seen the other's change. */
export function markSharedFiles(branches: ReadonlyMap<string, Branch>): void {
  const parentOf = (branch: Branch): Branch | undefined => branches.get(branch.parent?.id ?? '')

  function hasSeen(viewer: Branch, change: Change): boolean {
    for (let branch: Branch | undefined = viewer; branch; branch = parentOf(branch)) {
      if (branch.parent?.id === change.branch.id) return change.turn <= branch.parent.turn
    }
    return viewer === change.branch
  }

  const changes = [...branches.values()].flatMap(author => {
    const last = new Map(author.turns.flatMap(({ turn, files, status }) => (status === 'forked' ? [] : files.map(path => [path, turn]))))
    return [...last].map(([path, ownTurn]): Change => {
      let [branch, turn] = [author, ownTurn]
      for (let above; branch.kind === 'subagent' && (above = parentOf(branch)); branch = above) turn = branch.parent?.turn ?? 0
      return { path, author, branch, turn }
    })
  })

  const files = new Map([...branches.values()].map(branch => [branch, new Map(branch.files.map(file => [file.path, file]))]))
  for (const rivals of groupBy(changes, ({ path }) => path).values()) {
    for (const change of rivals) {
      const alsoIn = files.get(change.author)?.get(change.path)?.alsoIn ?? []
      for (const other of rivals) {
        if (alsoIn.length === OTHERS_NAMED) break
        if (!hasSeen(change.branch, other) && !hasSeen(other.branch, change)) alsoIn.push(other.author.id)
      }
    }
  }
}
