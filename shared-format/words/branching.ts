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

  turnRunning: (turn: number): string => `Turn ${turn} has not ended yet. Wait for it, or fork at an earlier turn.`,
  nothingToClone: 'This conversation has no finished turn to clone.',
  isSubagent: 'A subagent takes prompts only from the conversation that started it. Fork it instead.',
  isArchived: 'This conversation is archived. Unarchive it first, or fork it.',
  untitled: 'Conversation',
  branchSuffix: (n: number): string => ` · branch ${n}`,
  cloneSuffix: (n: number): string => (n === 1 ? ' · copy' : ` · copy ${n}`),
  defaultNote: (turn: number, prompt: string): string => (turn === 0 ? 'A fresh start' : `After turn ${turn}${prompt && `: ${prompt}`}`),
  filesNotRewound: 'Forking does not rewind files: every branch works in the same folder, as it is now.',
  blankHidden: 'DSH lists this branch once it has a first prompt.',
  promptNotSent: (title: string, cause: string): string => `The branch "${title}" was made, but its prompt was not sent. ${cause}`,
  stoppedMidway: 'DSH stopped before that step.',

  stopsWork: (titles: string[]): string => `This stops the work that is running in: ${titles.join(', ')}.`,
  keepsWorking: (titles: string[]): string => `Still running: ${titles.join(', ')}. On this DSH, archiving leaves that running; deleting stops it.`,
  removesWorktree: (titles: string[]): string =>
    `DSH may remove the git worktree made by: ${titles.join(', ')}. Its branch and commits stay; files that git ignores go with it.`,
  isRoot: 'The first conversation of a tree cannot be deleted. Archive it instead.',
  notOurs: (title: string): string => `"${title}" was not made by Grove, so Grove does not delete it. Archive it instead.`,
  otherBackend: 'This DSH does not keep conversations in log files, so Grove cannot delete them. Archive it instead.',
  trashed: 'Deleted. The logs are in Grove\'s trash; "dsh-grove undelete" brings them back.',
  pending: 'Archived and hidden. The logs are still in DSH: stop DSH and run "dsh-grove purge" to move them to Grove\'s trash. '
    + '"dsh-grove undelete" brings the branches back.',
  pendingRestart: 'Archived and hidden. DSH still has the logs open; they move to Grove\'s trash when it next starts. '
    + '"dsh-grove undelete" brings the branches back.',

  purge: 'Move the logs of deleted branches to Grove\'s trash. DSH must be stopped',
  undelete: 'Bring back a deleted branch and everything under it, or list the deleted ones',
  undeleteWhich: 'a session id, or part of a title',
  dshRunning: (pids: number[]): string => `DSH may be running on this home (process ${pids.join(', ')}). Stop it, then try again`,
  cannotList: (cause: string): string => `cannot tell whether DSH is running: ${cause}`,
  purged: (count: number, trash: string): string => (count === 0 ? 'No deleted branch is waiting.' : `Logs moved to ${trash}: ${count}.`),
  noneDeleted: 'No branch has been deleted.',
  notOneMatch: (text: string, count: number): string => `"${text}" matches ${count} deleted branches. Run "dsh-grove undelete" to list them`,
  undeleted: (title: string): string => `"${title}" is back, and still archived: unarchive it in Grove. Restart DSH if it is running.`,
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

  turnRunning: turn => `第 ${turn} 轮还没有结束。请稍候，或从更早的一轮分叉。`,
  nothingToClone: '这个对话还没有已结束的轮次，无法克隆。',
  isSubagent: '子代理只接受启动它的对话发来的消息。请改用分叉。',
  isArchived: '这个对话已归档。请先取消归档，或从它分叉。',
  untitled: '对话',
  branchSuffix: n => ` · 分支 ${n}`,
  cloneSuffix: n => (n === 1 ? ' · 副本' : ` · 副本 ${n}`),
  defaultNote: (turn, prompt) => (turn === 0 ? '从头开始' : `接在第 ${turn} 轮之后${prompt && `：${prompt}`}`),
  filesNotRewound: '分叉不会回退文件：所有分支共用同一个文件夹，文件保持现状。',
  blankHidden: '发出第一条提问后，这个分支才会出现在 DSH 的列表中。',
  promptNotSent: (title, cause) => `分支“${title}”已创建，但提问没有发出。${cause}`,
  stoppedMidway: 'DSH 在这一步之前停止了。',

  stopsWork: titles => `以下对话中正在进行的工作会被停止：${titles.join('、')}。`,
  keepsWorking: titles => `仍在运行：${titles.join('、')}。在这个版本的 DSH 中，归档不会停止它们，删除则会。`,
  removesWorktree: titles => `DSH 可能会移除以下对话创建的 git 工作树：${titles.join('、')}。git 分支和提交会保留，被 git 忽略的文件会一并移除。`,
  isRoot: '一棵树的首个对话不能删除。请改用归档。',
  notOurs: title => `“${title}”不是由 Grove 创建的，Grove 不会删除它。请改用归档。`,
  otherBackend: '这个 DSH 没有把对话保存为日志文件，Grove 无法删除。请改用归档。',
  trashed: '已删除。日志在 Grove 的回收站中，可用“dsh-grove undelete”恢复。',
  pending: '已归档并隐藏。日志仍在 DSH 中：停止 DSH 后运行“dsh-grove purge”，即可移入 Grove 的回收站。可用“dsh-grove undelete”恢复。',
  pendingRestart: '已归档并隐藏。DSH 仍打开着这些日志，它们会在 DSH 下次启动时移入 Grove 的回收站。可用“dsh-grove undelete”恢复。',

  purge: '把已删除分支的日志移入 Grove 的回收站。需要先停止 DSH',
  undelete: '恢复一个已删除的分支及其下的所有分支，或列出已删除的分支',
  undeleteWhich: '会话 ID，或标题的一部分',
  dshRunning: pids => `DSH 可能正在这个目录上运行（进程 ${pids.join('、')}）。请先停止它再试`,
  cannotList: cause => `无法判断 DSH 是否在运行：${cause}`,
  purged: (count, trash) => (count === 0 ? '没有等待清理的已删除分支。' : `已把 ${count} 份日志移到 ${trash}。`),
  noneDeleted: '没有已删除的分支。',
  notOneMatch: (text, count) => `“${text}”匹配到 ${count} 个已删除的分支。运行“dsh-grove undelete”可列出全部`,
  undeleted: title => `“${title}”已恢复，但仍处于归档状态，可在 Grove 中取消归档。如果 DSH 正在运行，请重启它。`,
}

export const branchingWords: Record<Language, typeof en> = { en, zh }
