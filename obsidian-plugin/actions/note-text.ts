const TURN = /^<!-- grove:turn-(\d+) /
const MARKER = /^<!-- grove:[a-z0-9-]+ [a-z0-9]+ -->\r?\n?| ?<!-- grove:[a-z0-9-]+ [a-z0-9]+ -->| \^turn-\d+$/gm

/** The turn that a line of a branch's note belongs to, counting lines from 0. Nothing above the first turn. */
export function turnAt(note: string, line: number): number | undefined {
  const start = note.split('\n', line + 1).findLast(text => TURN.test(text))
  return start === undefined ? undefined : Number(TURN.exec(start)?.[1])
}

/** Without the marks by which Grove finds its own text again. */
export const withoutMarkers = (text: string): string => text.replace(MARKER, '').trim()
