import type { Language } from '../model.ts'

const en = {
  noRoute: (name: string): string => `There is no route "${name}".`,
  wrongMethod: (name: string): string => `The route "${name}" takes a POST.`,
  wrongDoor: (name: string): string => `The route "${name}" is not open to this caller.`,
  notJson: (cause: string): string => `The request's body is not JSON: ${cause}.`,
  noSession: (id: string): string => `DSH has no conversation "${id}".`,
  noTurns: 'This conversation has no turns yet.',
  noTurn: (turn: number): string => `This conversation has no turn ${turn}.`,
  noVault: 'No vault is set. Choose one in the Grove tab, or with "dsh-grove setup".',
  vaultMissing: (vault: string): string => `There is no folder ${vault}.`,
  excluded: 'The settings keep this conversation out of the vault.',
}

const zh: typeof en = {
  noRoute: name => `没有名为“${name}”的接口。`,
  wrongMethod: name => `接口“${name}”只接受 POST。`,
  wrongDoor: name => `接口“${name}”不对此调用方开放。`,
  notJson: cause => `请求内容不是 JSON：${cause}。`,
  noSession: id => `DSH 中没有对话“${id}”。`,
  noTurns: '这个对话还没有任何一轮。',
  noTurn: turn => `这个对话没有第 ${turn} 轮。`,
  noVault: '尚未设置仓库。请在 Grove 标签页中选择，或运行“dsh-grove setup”。',
  vaultMissing: vault => `文件夹 ${vault} 不存在。`,
  excluded: '按照设置，这个对话不会写入仓库。',
}

export const routeWords: Record<Language, typeof en> = { en, zh }
