export type ProblemCode =
  | 'settings' | 'template' | 'log' | 'backend' | 'state' | 'backup' | 'worker'
  | 'vault-missing' | 'vanished' | 'unreadable' | 'foreign' | 'write' | 'excluded'

export interface Problem {
  code: ProblemCode
  /** The file, folder or setting that it concerns. */
  subject: string
  /** The cause and what to do about it, in the user's language. */
  message: string
}

/** What a pass of reading logs and writing files did. */
export interface Pass {
  logs: number
  files: number
  readMs: number
  writeMs: number
}

export interface Status {
  /** `waiting`: a file is being edited or cannot be written yet. `standby`: another process writes the vault. */
  state: 'no-vault' | 'syncing' | 'current' | 'waiting' | 'paused' | 'standby'
  vault?: string
  sessions: number
  /** How far the filling in of history has come. */
  progress?: { done: number; total: number }
  problems: Problem[]
  lastPass?: Pass
}
