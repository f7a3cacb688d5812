import type { Language } from '../model.ts'

const en = {
  noSource: 'Name the conversation to bring back from, with "sourceId" or "sourceIds".',
  sameSession: 'A conversation cannot be brought back to itself.',
  nothingNew: (title: string): string => `“${title}” has no finished turn that the target lacks, so there is nothing to bring back.`,
  subagentTarget: 'A subagent takes messages only from the conversation that started it. Bring this back to that conversation.',
  archivedTarget: 'The target is archived, so it cannot answer. Unarchive it, or send this without asking for a reply.',
  standing: 'Where this tree stands',
  writtenBy: (model: string): string => `Written by ${model}. It can be wrong.`,

  failures: {
    'no-model': (): string => 'This conversation has no model to ask. Choose one in DSH.',
    'source-busy': (): string => 'The source is still working. Wait for its turn to end, or stop it, and try again.',
    overflow: (): string => 'This is more than the model can read at once, and Grove never cuts it to fit. '
      + 'Choose a model with a larger context or, for a bring-back, run /compact in the source.',
    timeout: (seconds: string): string => `The model did not finish within ${seconds} seconds. Try again.`,
    cancelled: (): string => 'The request was cancelled.',
    'empty-reply': (): string => 'The model\'s reply was empty. Try again.',
    'cut-off': (): string => 'The model\'s reply was cut off before its end, so it was not used. Try again; for a bring-back, give a narrower focus.',
    'tool-call': (): string => 'The model tried to use a tool instead of writing. Nothing was run. Try again.',
    'provider-error': (cause: string): string => `The model's provider reported an error: ${cause}.`,
  },
}

const zh: typeof en = {
  noSource: '请用“sourceId”或“sourceIds”指明从哪个对话带回。',
  sameSession: '不能把对话带回到它自己。',
  nothingNew: title => `“${title}”没有目标对话所缺少的已完成轮次，因此没有可带回的内容。`,
  subagentTarget: '子代理只接收启动它的对话发来的消息。请带回到那个对话。',
  archivedTarget: '目标对话已归档，无法回复。请先取消归档，或在发送时不要求回复。',
  standing: '这棵树的进展',
  writtenBy: model => `由 ${model} 撰写，可能有误。`,

  failures: {
    'no-model': () => '这个对话没有可用的模型。请先在 DSH 中选择一个。',
    'source-busy': () => '来源对话仍在运行。请等这一轮结束或先停止它，然后重试。',
    overflow: () => '内容超出了模型一次能读取的长度，而 Grove 不会截断它。请换用上下文更大的模型；若是带回，也可以先在来源对话中运行 /compact。',
    timeout: seconds => `模型未能在 ${seconds} 秒内完成。请重试。`,
    cancelled: () => '请求已取消。',
    'empty-reply': () => '模型的回复是空的。请重试。',
    'cut-off': () => '模型的回复没写完就被截断了，因此未被采用。请重试；若是带回，可以缩小关注点。',
    'tool-call': () => '模型没有撰写内容，而是试图调用工具。没有执行任何操作。请重试。',
    'provider-error': cause => `模型提供方返回了错误：${cause}。`,
  },
}

export const bringBackWords: Record<Language, typeof en> = { en, zh }
