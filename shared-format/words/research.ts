import type { Language } from '../model.ts'
import type { Author, CloseReason, EdgeKind, JournalAction, Kind, NodeStatus } from '../research/model.ts'

const en = {
  research: 'Research',
  researchOutline: 'Research outline',
  nothingRecorded: 'Nothing is recorded.',
  kinds: {
    goal: 'Goal', topic: 'Topic', question: 'Question', hypothesis: 'Hypothesis', step: 'Step', action: 'Action',
    evidence: 'Evidence', decision: 'Decision', dead_end: 'Dead end', conclusion: 'Conclusion', artifact: 'Artifact', note: 'Note',
  } satisfies Record<Kind, string>,
  statuses: { open: 'Open', active: 'Active', done: 'Done', abandoned: 'Abandoned' } satisfies Record<NodeStatus, string>,
  edges: {
    supports: 'supports', contradicts: 'contradicts', refines: 'refines', depends: 'depends on',
    replaces: 'replaces', duplicates: 'duplicates', continues: 'continues', related: 'relates to',
  } satisfies Record<EdgeKind, string>,
  closeReasons: {
    solved: 'Solved', completed: 'Completed', dead_end: 'Dead end', superseded: 'Superseded',
    duplicate: 'Duplicate', curated: 'Tidied away', aborted: 'Aborted', recorded: 'Recorded',
  } satisfies Record<CloseReason, string>,
  authors: { rule: 'Rule', model: 'Model', user: 'You' } satisfies Record<Author, string>,
  actions: {
    add: 'Added', update: 'Edited', link: 'Linked', close: 'Closed', reopen: 'Reopened', merge: 'Merged', move: 'Moved', promote: 'Made a topic',
    digest: 'Wrote a digest', archive: 'Archived or restored', accept: 'Accepted', reject: 'Rejected', unlink: 'Removed a link',
    extract: 'Extracted', import: 'Imported', mark: 'Changed a branch’s mark', undo: 'Undid a change',
  } satisfies Record<JournalAction, string>,
  rejected: 'Rejected',
  archived: 'Archived',
  reopened: 'Reopened',
  mergedInto: (id: string): string => `Merged into ${id}`,
  errors: {
    off: 'The research tree is turned off. Set "research.enabled" in Grove’s settings to use it.',
    noWorkspace: (path: string): string => `DSH has no conversation in ${path}.`,
    noNode: (id: string): string => `There is no node ${id} in this workspace’s research tree.`,
    noEntry: (seq: number): string => `There is no change ${seq} in this workspace’s journal.`,
    needs: (action: string, parameter: string): string => `"${action}" needs "${parameter}".`,
    cycle: (id: string, parent: string): string => `${id} cannot go under ${parent}, which is itself or lies under it.`,
    merged: (id: string, into: string): string => `${id} was merged into ${into}. Use that.`,
    rejected: (id: string, reason: string): string => `The user rejected ${id}${reason && `, saying ${JSON.stringify(reason)}`}.`,
    stale: (id: string, expected: number, version: number): string =>
      `${id} has changed meanwhile: it is at version ${version}, not ${expected} (STALE_REVISION). Look at it again before changing it.`,
    summaryFull: (limit: number): string => `The summary would be longer than ${limit} characters. Shorten it, or add a child node.`,
    sameNode: 'That takes two different nodes.',
    closeReason: (valid: string): string => `"closeReason" must be one of: ${valid}.`,
    notPromotable: (id: string): string => `${id} is a goal, step or action, and cannot become a topic.`,
    notTopic: (id: string): string => `Only a topic has a digest, and ${id} is not one.`,
    changedSince: (id: string): string => `This cannot be undone yet: ${id} has been changed since. Undo the later change first.`,
    alreadyUndone: 'That change has already been undone.',
    noTeams: (what: string): string =>
      `"${what}" is not supported: Grove has no leases or team hand-offs. Everyone may write at once and nothing is lost; "expectedRevision" guards one node.`,
    noRollback: '"rollback" is not supported. Write the digest again with "digest"; the user can undo any change in the research view.',
    nothingToImport: (folder: string): string => `${folder} has neither graph.json nor journal.jsonl.`,
    unreadable: (file: string, cause: string): string => `${file} cannot be imported: ${cause}.`,
    modelExtraction: (cause: string): string => `Model extraction skipped a turn: ${cause}.`,
    tooLarge: (megabytes: number): string => `it is larger than ${megabytes} MiB`,
  },
}

export type ResearchWords = typeof en

const zh: ResearchWords = {
  research: '研究',
  researchOutline: '研究大纲',
  nothingRecorded: '暂无记录。',
  kinds: {
    goal: '目标', topic: '主题', question: '问题', hypothesis: '假设', step: '步骤', action: '操作',
    evidence: '证据', decision: '决定', dead_end: '死路', conclusion: '结论', artifact: '产物', note: '备注',
  },
  statuses: { open: '待办', active: '进行中', done: '已完成', abandoned: '已放弃' },
  edges: {
    supports: '支持', contradicts: '反驳', refines: '细化', depends: '依赖', replaces: '取代', duplicates: '重复', continues: '延续', related: '相关',
  },
  closeReasons: {
    solved: '已解决', completed: '已完成', dead_end: '死路', superseded: '已被取代', duplicate: '重复', curated: '已整理', aborted: '已中止', recorded: '已记录',
  },
  authors: { rule: '规则', model: '模型', user: '你' },
  actions: {
    add: '添加', update: '编辑', link: '关联', close: '关闭', reopen: '重新打开', merge: '合并', move: '移动', promote: '提升为主题',
    digest: '撰写概要', archive: '归档或恢复', accept: '采纳', reject: '否决', unlink: '移除关联',
    extract: '提取', import: '导入', mark: '更改分支标记', undo: '撤销更改',
  },
  rejected: '已否决',
  archived: '已归档',
  reopened: '已重新打开',
  mergedInto: id => `已并入 ${id}`,
  errors: {
    off: '研究树已关闭。如需使用，请在 Grove 设置中打开“research.enabled”。',
    noWorkspace: path => `DSH 在 ${path} 中没有对话。`,
    noNode: id => `此工作区的研究树中没有节点 ${id}。`,
    noEntry: seq => `此工作区的更改记录中没有第 ${seq} 条。`,
    needs: (action, parameter) => `"${action}" 需要参数 "${parameter}"。`,
    cycle: (id, parent) => `不能把 ${id} 移到 ${parent} 之下：后者是它自身或它的下级。`,
    merged: (id, into) => `${id} 已并入 ${into}，请改用后者。`,
    rejected: (id, reason) => `用户已否决 ${id}${reason && `，理由是 ${JSON.stringify(reason)}`}。`,
    stale: (id, expected, version) => `${id} 刚被改动过：现在是第 ${version} 版，而不是第 ${expected} 版（STALE_REVISION）。请先重新查看再修改。`,
    summaryFull: limit => `说明将超过 ${limit} 个字符。请精简，或另建子节点。`,
    sameNode: '此操作需要两个不同的节点。',
    closeReason: valid => `"closeReason" 必须是以下之一：${valid}。`,
    notPromotable: id => `${id} 是目标、步骤或操作，不能提升为主题。`,
    notTopic: id => `只有主题才有概要，而 ${id} 不是主题。`,
    changedSince: id => `暂时无法撤销：${id} 之后又被改动过。请先撤销较晚的更改。`,
    alreadyUndone: '这项更改已经撤销过了。',
    noTeams: what => `不支持 "${what}"：Grove 没有租约和团队交接。各方可以同时写入，不会丢失内容；如需保护某个节点，请用 "expectedRevision"。`,
    noRollback: '不支持 "rollback"。请用 "digest" 重写概要；用户可以在研究视图中撤销任何更改。',
    nothingToImport: folder => `${folder} 中既没有 graph.json，也没有 journal.jsonl。`,
    unreadable: (file, cause) => `无法导入 ${file}：${cause}。`,
    modelExtraction: cause => `模型提取跳过了一轮：${cause}。`,
    tooLarge: megabytes => `文件超过 ${megabytes} MiB`,
  },
}

export const researchWords: Record<Language, ResearchWords> = { en, zh }
