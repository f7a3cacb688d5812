import type { Language } from '../model.ts'
import type { Format } from '../settings.ts'

const en = {
  about: 'Keeps your conversations and their forks live in an Obsidian vault.',
  vaultHeading: 'Obsidian',
  vault: 'Vault',
  vaultHint: 'Its full path. While this is empty, nothing is written.',
  folder: 'Folder in the vault',
  historyDays: 'Days of history',
  allHistory: 'All',
  language: 'Language of the files',
  automatic: 'Automatic',
  formatsLabel: 'Files to write, besides notes',
  formats: {
    canvas: 'Canvases', mindmap: 'Mind maps', outline: 'Outlines', forest: 'Forest canvas', home: 'Home note', base: 'Bases table', research: 'Research tree',
  } satisfies Record<Format, string>,
  privacyHeading: 'Privacy',
  exclude: {
    workspaces: { label: 'Workspaces to keep out of the vault', hint: 'One path or folder name on each line.' },
    conversations: { label: 'Conversations to keep out of the vault', hint: 'One session id on each line. Its forks and subagents stay out too.' },
  },
  fullAccess: 'Let Obsidian prompt sessions that have full access',
  fullAccessHint: 'Obsidian’s token is a file that a sandboxed agent can read too, so this lets such an agent leave its sandbox.',
  research: {
    enabled: { label: 'Keep a research tree for each workspace', hint: 'Ideas, experiments and their results, across conversations.' },
    brief: { label: 'Brief new conversations', hint: 'Adds a short account of the research so far to their context.' },
    modelExtraction: { label: 'Let the model find ideas in its reasoning', hint: 'Makes extra model calls, which cost tokens.' },
  },
  file: (path: string): string => `These settings are kept in ${path}`,
  unsaved: 'Not saved yet',
  saved: 'Saved',
}

export type SettingsWords = typeof en

const zh: SettingsWords = {
  about: '把对话及其分支实时同步到 Obsidian 仓库。',
  vaultHeading: 'Obsidian',
  vault: '仓库',
  vaultHint: '填写完整路径。留空则不写入任何文件。',
  folder: '仓库中的文件夹',
  historyDays: '同步最近多少天',
  allHistory: '全部',
  language: '文件语言',
  automatic: '自动',
  formatsLabel: '除笔记外还要写入',
  formats: { canvas: '白板', mindmap: '思维导图', outline: '大纲', forest: '森林白板', home: '主页笔记', base: '数据库表格', research: '研究树' },
  privacyHeading: '隐私',
  exclude: {
    workspaces: { label: '不写入仓库的工作区', hint: '每行一个路径或文件夹名。' },
    conversations: { label: '不写入仓库的对话', hint: '每行一个会话 ID，它的分支和子代理也不会写入。' },
  },
  fullAccess: '允许 Obsidian 向拥有完全访问权限的会话提问',
  fullAccessHint: 'Obsidian 使用的令牌是一个文件，沙箱中的代理也能读取；开启后，这样的代理可以借此越出沙箱。',
  research: {
    enabled: { label: '为每个工作区维护研究树', hint: '跨对话记录想法、实验及其结果。' },
    brief: { label: '向新对话提供简报', hint: '把目前研究进展的简短说明加入新对话的上下文。' },
    modelExtraction: { label: '让模型从思考过程中提取想法', hint: '会额外调用模型，消耗 token。' },
  },
  file: path => `这些设置保存在 ${path}`,
  unsaved: '尚未保存',
  saved: '已保存',
}

export const settingsWords: Record<Language, SettingsWords> = { en, zh }
