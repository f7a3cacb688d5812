// Loaded before a program, to write its peak memory to a pipe of its own.
import { writeSync } from 'node:fs'
import { peakMemory } from './probe/peak-memory.js'

process.on('exit', () => writeSync(3, String(peakMemory())))
