/** For what is slow to make and often not needed, so that starting up does not pay for it. */
export function onFirstUse<Value>(make: () => Value): () => Value {
  let value: Value
  let pending: typeof make | undefined = make
  return () => {
    if (pending) value = pending()
    // Lets go of whatever it was made from.
    pending = undefined
    return value
  }
}
