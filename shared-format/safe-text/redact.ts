export function redact(text: string): string {
  return text.replace(/\bsk-[\w-]{20,}/g, '[redacted]').replace(/(:\/\/[^\s:/@]{0,128}:)[^\s/@]{1,256}@/g, '$1[redacted]@')
}

export function clip(text: string, max: number): string {
  if (text.length <= max) return redact(text)
  return redact(text.slice(0, max + 4096)).slice(0, max - 1).toWellFormed() + '…'
}
