/** The match after `current`, or the one before it, going round at either end. From none of them, the first or the last. */
export function nextMatch<Match>(matches: readonly Match[], current: Match | undefined, back: boolean): Match | undefined {
  const at = current === undefined ? -1 : matches.indexOf(current)
  return matches.at(back ? Math.max(0, at) - 1 : (at + 1) % matches.length)
}
