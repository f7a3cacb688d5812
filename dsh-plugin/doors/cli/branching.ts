import type { Command } from 'commander'

export const addBranchingCommands = (inHome: (name: string, description: string) => Command): void => void inHome
