import * as fc from '../../node_modules/fast-check/lib/fast-check.js'

// Stands in for fast-check when GROVE_FUZZ is set: `GROVE_FUZZ=7 npm test` runs every property from seed 7, twenty times as long.

export * from '../../node_modules/fast-check/lib/fast-check.js'

const seed = Number(process.env.GROVE_FUZZ)
if (!Number.isInteger(seed)) throw new Error('GROVE_FUZZ must be a whole number: the seed')

export const assert = (property, parameters: { numRuns?: number } = {}) =>
  fc.assert(property, { ...parameters, seed, numRuns: 20 * (parameters.numRuns ?? 100) })
