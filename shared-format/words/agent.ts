import type { Language } from '../model.ts'

const en = {
  tree: 'Show this conversation\'s tree of branches',
  treeHint: '[all | outline | mindmap]',
  fork: 'Start a branch after one of this conversation\'s turns',
  forkHint: '<turn | last> [prompt]',
  clone: 'Copy this conversation as the root of a new tree',
  cloneHint: '[title]',
  bringBack: 'Draft what this branch found for another conversation, then send it',
  bringBackHint: '[to <id>] [about <focus>] | send [text] | add [text] | cancel',

  usage: (command: string, hint: string): string => `Usage: /${command} ${hint}`,
  cut: (total: number): string => `[Cut here. The whole is ${total} characters: ask for less, or write it to a file.]`,
  turns: (count: number): string => (count === 1 ? '1 turn' : `${count} turns`),
  after: (turn: number): string => (turn === 0 ? 'from the start' : `after turn ${turn}`),
  here: '← you are here',
  running: 'running',
  unread: 'unread',
  archived: 'archived',
  subagent: 'subagent',
  kept: 'kept',
  'dead-end': 'dead end',
  broughtBack: 'brought back',

  earlierTurns: (count: number): string => `… and ${count} before these`,
  forked: (title: string, turn: number): string => `Made the branch "${title}" ${turn === 0 ? 'from the start' : `after turn ${turn}`}.`,
  promptSent: 'It is answering your prompt.',
  cloned: (title: string): string => `Made the clone "${title}", the root of a tree of its own.`,

  noTarget: (command: string): string => `This conversation is not a branch of another. Name a target: /${command} to <id>`,
  notOneTarget: (id: string, count: number): string => `"${id}" fits ${count} conversations. Give the id that the tree shows, or a longer one.`,
  draft: (target: string, model: string): string => `Draft for "${target}", written by ${model}. Nothing has been sent.`,
  next: (command: string): string =>
    `/${command} send delivers it and asks for a reply. /${command} add delivers it without one. Put your own text after either to send that instead.`,
  noDraft: (command: string): string => `There is no draft. Make one with /${command}`,
  dropped: 'The draft is dropped.',
  sent: (target: string): string => `Sent to "${target}".`,
  added: (target: string): string => `Added to "${target}". Its model will see it with your next prompt there.`,
}

const zh: typeof en = {
  tree: '显示这个对话的分支树',
  treeHint: '[all | outline | mindmap]',
  fork: '从这个对话的某一轮之后新建分支',
  forkHint: '<轮次 | last> [提问]',
  clone: '复制这个对话，作为一棵新树的根',
  cloneHint: '[标题]',
  bringBack: '把这个分支的收获起草成给另一个对话的交接，确认后发送',
  bringBackHint: '[to <id>] [about <重点>] | send [文字] | add [文字] | cancel',

  usage: (command, hint) => `用法：/${command} ${hint}`,
  cut: total => `[已在此截断。全文共 ${total} 个字符：请缩小范围，或写入文件。]`,
  turns: count => `${count} 轮`,
  after: turn => (turn === 0 ? '从头开始' : `第 ${turn} 轮之后`),
  here: '← 当前对话',
  running: '运行中',
  unread: '未读',
  archived: '已归档',
  subagent: '子代理',
  kept: '保留',
  'dead-end': '此路不通',
  broughtBack: '已带回',

  earlierTurns: count => `……之前还有 ${count} 轮`,
  forked: (title, turn) => `已创建分支“${title}”，${turn === 0 ? '不含之前的任何一轮' : `保留到第 ${turn} 轮`}。`,
  promptSent: '它正在回答你的提问。',
  cloned: title => `已创建副本“${title}”，它是一棵新树的根。`,

  noTarget: command => `这个对话不是其他对话的分支。请指定目标：/${command} to <id>`,
  notOneTarget: (id, count) => `“${id}”匹配到 ${count} 个对话。请使用树中显示的 ID，或更长的 ID。`,
  draft: (target, model) => `给“${target}”的草稿，由 ${model} 撰写。尚未发送。`,
  next: command => `/${command} send 发送并请求回复；/${command} add 只加入上下文，不请求回复。在两者之后写上文字，则改为发送你写的内容。`,
  noDraft: command => `还没有草稿。请先运行 /${command}`,
  dropped: '草稿已丢弃。',
  sent: target => `已发送到“${target}”。`,
  added: target => `已加入“${target}”。你下次在那里提问时，模型会看到它。`,
}

export const agentWords: Record<Language, typeof en> = { en, zh }
