import type { Language } from '../model.ts'

const en = {
  idReused: 'This requestId was already used for a different request.',
  interrupted: 'it was interrupted',
  outcomeUnknown: (cause: string): string => `Grove cannot tell whether this request took effect: ${cause}. Look in DSH before you try it anew.`,
  peerSilent: (pid: number, cause: string): string => `Another DSH (process ${pid}) may have this conversation open, and did not answer: ${cause}.`,
  noTicket: 'No call is waiting under this ticket.',
  fullAccess: 'This conversation runs with full access, or did at that turn, so it takes no prompt from outside DSH. '
    + 'Send it from DSH, or turn on "tokenMayPromptFullAccess" in Grove\'s settings.',
  refused: (cause: string): string => `DSH refused: ${cause}.`,
  unavailable: (what: string): string => `This DSH profile lacks ${what}. Use the web or desktop profile.`,
  heldElsewhere: 'Another DSH has this conversation open. Do it there, or close that one.',
}

const zh: typeof en = {
  idReused: '这个 requestId 已用于另一个请求。',
  interrupted: '请求被中断',
  outcomeUnknown: cause => `Grove 无法确定这个请求是否已生效：${cause}。重新操作前，请先在 DSH 中查看。`,
  peerSilent: (pid, cause) => `另一个 DSH（进程 ${pid}）可能正打开着这个对话，但它没有响应：${cause}。`,
  noTicket: '这个凭据下没有等待中的调用。',
  fullAccess: '这个对话拥有完全访问权限（或在那一轮时拥有），因此不接受来自 DSH 之外的提问。请在 DSH 中发送，或在 Grove 设置中开启“tokenMayPromptFullAccess”。',
  refused: cause => `DSH 拒绝了请求：${cause}。`,
  unavailable: what => `当前 DSH 配置缺少 ${what}。请使用网页版或桌面版。`,
  heldElsewhere: '另一个 DSH 正打开着这个对话。请在那里操作，或先关闭它。',
}

export const branchingWords: Record<Language, typeof en> = { en, zh }
