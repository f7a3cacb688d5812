declare module '*.liquid' {
  const source: string
  export default source
}
