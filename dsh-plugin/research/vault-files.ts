import type { FileGroup } from '../vault/groups.ts'
import type { Overview } from '../vault/overview-files.ts'

export const researchFiles = (overview: Overview): FileGroup[] => (overview && [])
