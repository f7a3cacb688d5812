import type { Log } from '../harness/logs.ts'
import { number } from './rows.ts'
import { author, times, type workday } from './workday.ts'

/** Adds an ordinary turn, or one with something odd in it, and returns the log. */
type AddTurn = (log: Log, extra?: Parameters<ReturnType<typeof workday>>[0]) => Log

export interface Shape {
  name(size: number): string
  size: number
  /** Grows the shape from a session of two turns, and returns the branch that goes on. */
  grow(root: Log, size: number, addTurn: AddTurn): Log
  /** `size` cards of the user's go on the canvas after the first sync. */
  hasCards?: boolean
  /** Every other branch is brought back to the one that goes on, after the first sync. */
  hasReturns?: boolean
}

export const TURNS_PER_RETURN = 10

const megabytes = (bytes: number): string => `${number(bytes / 1e6)} MB`

function fill(bytes: number, piece: (index: number) => string): string {
  const pieces: string[] = []
  for (let length = 0; length < bytes;) length += Buffer.byteLength(pieces[pieces.push(piece(pieces.length)) - 1]!)
  return pieces.join('')
}

/** Each starts many matches that end late or never. */
const NEAR_SECRETS = [
  '-----BEGIN RSA PRIVATE' + ' KEY----- ', 'a://u:', 'curl x ', 'mysql -h ', 'sk-', 'eyJ_', 'password: "" ', 'token=a ', 'Cookie: a ', 'key ', '密码是否',
]

function markdown(bytes: number): string {
  const { prose, code } = author(1)
  return fill(bytes, index => `### ${prose(1)}\n\n${prose(6, index % 3 === 0)}\n\n- **${prose(1)}**\n- ${prose(1)}\n\n\`\`\`ts\n${code(4)}\n\`\`\`\n\n`)
}

export const SHAPES: Shape[] = [
  {
    name: size => `${number(size)} forks of one turn`,
    size: 500,
    grow: (root, size, addTurn) => times(size, () => addTurn(root.fork(1))).at(-1)!,
  },
  {
    name: size => `A chain of forks ${number(size)} deep`,
    size: 200,
    grow: (root, size, addTurn) => times(size, () => undefined).reduce<Log>(log => addTurn(log.fork()), root),
  },
  {
    name: size => `${number(size)} bring-backs to a branch of ${number(size * TURNS_PER_RETURN)} turns`,
    size: 100,
    grow(root, size, addTurn) {
      times(size, () => addTurn(root.fork(1)))
      return times(size * TURNS_PER_RETURN - 2, () => addTurn(root)).at(-1)!
    },
    hasReturns: true,
  },
  {
    name: size => `A tool result of ${megabytes(size)}`,
    size: 50e6,
    grow(root, size, addTurn) {
      const { code } = author(1)
      return addTurn(root, { tool: { name: 'bash', args: { command: 'cat build.log' }, result: fill(size, () => `${code(1000)}\n`) } })
    },
  },
  {
    name: size => `An answer of ${megabytes(size)}`,
    size: 2e6,
    grow: (root, size, addTurn) => addTurn(root, { text: markdown(size) }),
  },
  {
    name: size => `${megabytes(size)} of answers built to slow the redactor`,
    size: 2e6,
    // One answer for each kind, so that none is cut before the redactor sees it.
    grow: (root, size, addTurn) => NEAR_SECRETS.reduce((log, start) => addTurn(log, { text: fill(size / NEAR_SECRETS.length, () => start) }), root),
  },
  {
    name: size => `A canvas with ${number(size)} of the user's cards`,
    size: 1000,
    grow: (root, _, addTurn) => times(20, () => addTurn(root)).at(-1)!,
    hasCards: true,
  },
]
