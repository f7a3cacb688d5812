import type { Language } from '../model.ts'
import type { ProblemCode } from '../status.ts'

type ProblemWords = Record<ProblemCode, (subject: string, cause: string) => string>

const en: ProblemWords = {
  settings: (file, cause) => `${file}: ${cause}. The last good settings stay in force until this is fixed.`,
  template: (file, cause) => `The template ${file} is broken: ${cause}. Grove uses its own until this is fixed.`,
  log: (file, cause) => `Skipped ${file}: ${cause}.`,
  backend: (root, cause) => `Grove cannot list the conversations in ${root}: ${cause}.`,
  state: (file, aside) => `${file} was damaged. It is kept as ${aside}, and Grove has gone back to its latest backup.`,
  backup: (file, cause) => `${file} could not be backed up: ${cause}. Grove keeps trying.`,
  worker: (_, cause) => `Grove has stopped, and keeps trying to start again: ${cause}.`,
  'vault-missing': vault => `The vault ${vault} is not there. Plug its disk in, or choose another with "dsh-grove setup". Grove keeps trying.`,
  vanished: (vault, files) =>
    `${files} of Grove's files vanished from ${vault} at once, so syncing is paused. Put them back, write them again with "dsh-grove restore", `
    + 'or leave them deleted with "dsh-grove resume".',
  unreadable: (file, cause) => `${file} was left as it is, because it cannot be read: ${cause}. Repair it, or delete it and run "dsh-grove restore".`,
  foreign: file => `${file} is no longer the file that Grove wrote, so it is left alone. "dsh-grove restore" writes a new one beside it.`,
  write: (file, cause) => `${file} could not be written: ${cause}. Grove keeps trying.`,
  excluded: (vault, files) =>
    `${files} files in ${vault} belong to conversations that are now excluded. "dsh-grove remove-excluded" takes them out of the vault.`,
}

const zh: ProblemWords = {
  settings: (file, cause) => `${file}：${cause}。修正之前，继续使用上一次有效的设置。`,
  template: (file, cause) => `模板 ${file} 有错误：${cause}。修正之前，Grove 使用自带模板。`,
  log: (file, cause) => `已跳过 ${file}：${cause}。`,
  backend: (root, cause) => `Grove 无法列出 ${root} 中的对话：${cause}。`,
  state: (file, aside) => `${file} 已损坏。原文件保留为 ${aside}，Grove 已改用最近的备份。`,
  backup: (file, cause) => `无法备份 ${file}：${cause}。Grove 会继续重试。`,
  worker: (_, cause) => `Grove 已停止，会继续尝试重新启动：${cause}。`,
  'vault-missing': vault => `找不到仓库 ${vault}。请接上它所在的磁盘，或用“dsh-grove setup”另选一个。Grove 会继续重试。`,
  vanished: (vault, files) =>
    `${vault} 中有 ${files} 个 Grove 文件同时消失，同步已暂停。可以把它们放回原处，用“dsh-grove restore”重新生成，或用“dsh-grove resume”确认删除。`,
  unreadable: (file, cause) => `${file} 无法解析，因此未作改动：${cause}。请修复它，或删除后运行“dsh-grove restore”。`,
  foreign: file => `${file} 已不是 Grove 写入的那个文件，因此不再改动。“dsh-grove restore”会在旁边另写一份。`,
  write: (file, cause) => `无法写入 ${file}：${cause}。Grove 会继续重试。`,
  excluded: (vault, files) => `${vault} 中有 ${files} 个文件属于现已排除的对话。“dsh-grove remove-excluded”可将它们移出仓库。`,
}

export const problemWords: Record<Language, ProblemWords> = { en, zh }
