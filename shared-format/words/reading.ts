import type { Language } from '../model.ts'

const en = {
  noEvent: (seq: number): string => `This conversation's log has no event ${seq}.`,
  noPrompt: (turn: number): string => `Turn ${turn} has no prompt that a person typed.`,
  sameBranch: 'Choose two to four different branches to compare.',

  titles: 'Titles',
  comparison: 'Comparison',
  steps: 'Steps',
  toolCalls: 'Tool calls',
  cached: 'Cached',
  time: 'Time',
  questions: 'Opening questions',
  conclusion: 'Last conclusion',
  ownOnly: 'Each branch counts only its own turns, not those that it inherited.',
}

const zh: typeof en = {
  noEvent: seq => `这个对话的日志中没有第 ${seq} 号事件。`,
  noPrompt: turn => `第 ${turn} 轮没有用户输入的提问。`,
  sameBranch: '请选择二到四个不同的分支进行对比。',

  titles: '标题',
  comparison: '对比',
  steps: '步数',
  toolCalls: '工具调用',
  cached: '缓存命中',
  time: '用时',
  questions: '最初的提问',
  conclusion: '最新结论',
  ownOnly: '每个分支只统计自己的轮次，不含继承的轮次。',
}

export type ReadingWords = typeof en

export const readingWords: Record<Language, ReadingWords> = { en, zh }
