/** For what is slow to make and often not needed, so that starting up does not pay for it. */
export function onFirstUse<Value>(make: () => Value): () => Value {
  let value: Value | undefined
  return () => (value ??= make())
}
