import type { Features } from '../contract/host.ts'
import type { Language } from '../model.ts'

const en = {
  forkHere: 'Fork here with Grove',
  forkAtEnd: 'Fork at the end, keeping every turn',
  showInGrove: 'Show in Grove',
  sidebarTitle: 'Grove outline',
  sidebarAbout: 'The turns, tool calls and forks of this conversation',

  notListed: 'DSH cannot open that conversation. It may be deleted, or belong to another DSH home.',
  isArchived: 'That conversation is archived. Unarchive it to open it.',
  noSuchTurn: (turn: number): string => `Turn ${turn} was not found in this conversation.`,
  noTab: 'The Grove tab could not be selected. It appears above a conversation after its first turn.',
  noComposer: 'The branch is ready, but this DSH does not let Grove fill in the composer.',
  crashed: (cause: string): string => `Grove could not draw this: ${cause}`,
  retry: 'Try again',

  export: 'Export',
  scope: 'What to export',
  scopes: { conversation: 'Conversation', tree: 'Tree', workspace: 'Workspace' },
  formats: { mindmap: 'Mermaid mind map', outline: 'Markmap outline', titles: 'Titles and notes', canvas: 'Obsidian canvas', json: 'JSON', svg: 'SVG picture', png: 'PNG picture' },
  download: 'Download',
  copy: (format: string): string => `Copy: ${format}`,
  save: (format: string): string => `Save to the vault: ${format}`,
  copied: 'Copied.',
  openInObsidian: 'Open in Obsidian',

  offer: 'Keep these trees live in Obsidian',
  willWrite: (files: number, folder: string): string =>
    `Grove writes about ${files} files (notes, canvases, maps and outlines, with the text of your conversations) into the vault’s “${folder}” folder, `
    + 'and keeps them current. Your own edits stay.',
  syncTo: (vault: string): string => `Sync to “${vault}”`,
  vaultPath: 'Full path of a vault',
  otherVault: 'Or the full path of another vault',
  startSyncing: 'Start syncing',
  onlyRecent: (days: number): string => `Only the last ${days} days`,
  dismiss: 'Dismiss',
  writing: 'Writing the files…',
  syncingTo: (vault: string): string => `Syncing to ${vault}`,
  synced: (vault: string): string => `${vault} is up to date`,
  syncing: (done: number, total: number): string => `Bringing history in: ${done} of ${total}`,
  installPlugin: 'Add the Obsidian plugin',
  pluginAbout: 'It lets you fork, ask and bring back from Obsidian.',
  enablePlugin: 'The plugin is in the vault. In Obsidian, open Settings, then Community plugins, and turn on “DSH Grove”.',

  remedies: { 'vault/restore': 'Write them again', 'vault/resume': 'Leave them deleted', 'vault/remove-excluded': 'Take them out' },
  moreProblems: (n: number): string => `${n} more ${n === 1 ? 'problem' : 'problems'}`,
  features: {
    sessions: 'forking and asking', workspaces: 'archiving', model: 'drafts and summaries', tools: 'tools for the model', commands: 'slash commands',
  } satisfies Record<keyof Features, string>,
  missing: (features: string[]): string =>
    `This DSH lacks what Grove needs for ${features.join(', ')}. Update DSH and Grove, or turn DSH’s built-in plugins back on. The rest still works.`,
}

export type TabWords = typeof en

const zh: TabWords = {
  forkHere: '用 Grove 在此分叉',
  forkAtEnd: '在末尾分叉，保留每一轮',
  showInGrove: '在 Grove 中查看',
  sidebarTitle: 'Grove 大纲',
  sidebarAbout: '这个对话的各轮内容、工具调用和分支',

  notListed: 'DSH 打不开这个对话。它可能已被删除，或属于另一个 DSH 主目录。',
  isArchived: '这个对话已归档，取消归档后才能打开。',
  noSuchTurn: turn => `这个对话中找不到第 ${turn} 轮。`,
  noTab: '无法切换到 Grove 标签页。对话有了第一轮之后，它才会出现在上方。',
  noComposer: '分支已创建，但这个版本的 DSH 不允许 Grove 填写输入框。',
  crashed: cause => `Grove 无法显示此内容：${cause}`,
  retry: '重试',

  export: '导出',
  scope: '导出范围',
  scopes: { conversation: '对话', tree: '对话树', workspace: '工作区' },
  formats: { mindmap: 'Mermaid 思维导图', outline: 'Markmap 大纲', titles: '标题与备注', canvas: 'Obsidian 白板', json: 'JSON', svg: 'SVG 图片', png: 'PNG 图片' },
  download: '下载',
  copy: format => `复制：${format}`,
  save: format => `保存到仓库：${format}`,
  copied: '已复制。',
  openInObsidian: '在 Obsidian 中打开',

  offer: '把对话树实时同步到 Obsidian',
  willWrite: (files, folder) => `Grove 会在仓库的“${folder}”文件夹中写入约 ${files} 个文件（笔记、白板、导图和大纲，含对话原文）并持续更新。你自己的修改会保留。`,
  syncTo: vault => `同步到“${vault}”`,
  vaultPath: '仓库的完整路径',
  otherVault: '或输入其他仓库的完整路径',
  startSyncing: '开始同步',
  onlyRecent: days => `只同步最近 ${days} 天`,
  dismiss: '收起',
  writing: '正在写入文件…',
  syncingTo: vault => `正在同步到 ${vault}`,
  synced: vault => `${vault} 已是最新`,
  syncing: (done, total) => `正在导入历史：${done} / ${total}`,
  installPlugin: '安装 Obsidian 插件',
  pluginAbout: '装好后可以直接在 Obsidian 中分叉、提问和带回。',
  enablePlugin: '插件已放入仓库。请在 Obsidian 的“设置 → 第三方插件”中启用“DSH Grove”。',

  remedies: { 'vault/restore': '重新生成', 'vault/resume': '确认删除', 'vault/remove-excluded': '移出仓库' },
  moreProblems: n => `还有 ${n} 个问题`,
  features: { sessions: '分叉与提问', workspaces: '归档', model: '起草与总结', tools: '供模型调用的工具', commands: '斜杠命令' },
  missing: features => `这个 DSH 缺少以下功能所需的服务：${features.join('、')}。请更新 DSH 和 Grove，或重新启用 DSH 的内置插件。其余功能不受影响。`,
}

/** The words of Grove's parts in DSH's page. */
export const tabWords: Record<Language, TabWords> = { en, zh }
