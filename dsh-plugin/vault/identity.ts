import { hostname } from 'node:os'
import { hash } from '../../shared-format/hash.ts'
import { workspaceName } from '../../shared-format/render/phrases.ts'
import { fileName, nameKey, SHORT_NAME } from '../../shared-format/safe-text/file-name.ts'
import type { FileWords } from '../../shared-format/words/files.ts'
import type { Home } from '../home.ts'
import type { State } from '../store/state.ts'
import type { Writer } from './overview-files.ts'

/** Derived, so that it comes out the same after the state is lost; stored, because a laptop's name changes with the network. */
export function writerOf(home: Home, state: State): Writer {
  const machine = state.settle('machine', () => hostname().replace(/\..*/, ''))
  return { machine, id: state.settle('home', () => hash(machine, home.root)) }
}

/** The name of a workspace's folder in the vault. Of two with one name, the first to arrive keeps it plain. */
export function workspaceFolderName(state: State, words: FileWords, workspace: string): string {
  const name = fileName(workspaceName(words, workspace), words.noWorkspace, SHORT_NAME)
  return state.settle(`folder ${nameKey(name)}`, () => workspace) === workspace ? name : `${name} (${hash(workspace).slice(0, 4)})`
}
