import type { Merge } from './file-kinds.ts'

/** A file that should be in the vault. */
export interface PlannedFile {
  id: string
  /** With its extension. Both names are already safe. */
  name: string
  /** To use if another file has `name`. */
  otherName?: string
  session?: string
  /** Changes whenever its content would. It may ask where the files of its group are, which can change between two calls. */
  stamp(): string
  merge: Merge
}

/** Files that live in one folder and link to each other: a tree's, or the overviews of a workspace or a home. */
export interface FileGroup {
  id: string
  folder: string
  /** Other groups have files in or under its folder. */
  sharesFolder?: boolean
  workspace?: string
  files: PlannedFile[]
}

export const wantedPath = (group: FileGroup, file: PlannedFile): string => `${group.folder}/${file.name}`
