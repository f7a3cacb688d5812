import { Gem, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Status } from '../../shared-format/status.ts'
import { tabWords } from '../../shared-format/words/tab.ts'
import { Button, IconButton } from '../../shared-view/controls/button.tsx'
import { Check } from '../../shared-view/controls/field.tsx'
import { Notice, Progress } from '../../shared-view/controls/notice.tsx'
import { messageOf, useQuery } from '../../shared-view/data/query.ts'
import { useTask } from '../../shared-view/data/task.ts'
import type { ViewHost } from '../../shared-view/host.ts'

const RECENT_DAYS = 30

function VaultChoice({ host: { call, language }, onChosen }: { host: ViewHost; onChosen: (vault: string) => void }): ReactNode {
  const words = tabWords[language]
  const known = useQuery(call, 'vaults', {})
  const settings = useQuery(call, 'settings', {}).value?.settings
  const [recent, setRecent] = useState(false)
  const [typed, setTyped] = useState('')
  const task = useTask()
  const error = task.error ?? known.error

  const choose = (vault: string): void => task.run(async () => {
    await call('settings/save', { changes: { vault, ...(recent && { historyDays: RECENT_DAYS }) } })
    onChosen(vault)
  })

  const { vaults = [], files } = known.value ?? {}
  return (
    <>
      {files && settings && <p className="grove-muted">{words.willWrite(recent ? files.recent : files.all, settings.folder)}</p>}
      <form className="grove-cluster" onSubmit={event => { event.preventDefault(); choose(typed.trim()) }}>
        {vaults.map(({ path, name }) => <Button key={path} look="primary" title={path} disabled={task.busy} onClick={() => choose(path)}>{words.syncTo(name)}</Button>)}
        <input
          className="grove-input" aria-label={words.vaultPath} placeholder={vaults.length > 0 ? words.otherVault : words.vaultPath} value={typed}
          onChange={event => setTyped(event.target.value)}
        />
        <Button type="submit" disabled={task.busy || !typed.trim()}>{words.startSyncing}</Button>
        {files && files.recent < files.all && <Check checked={recent} onChange={setRecent}>{words.onlyRecent(RECENT_DAYS)}</Check>}
      </form>
      {error !== undefined && <Notice kind="error">{messageOf(error, language)}</Notice>}
    </>
  )
}

export function InstallPlugin({ host: { call, language }, look }: { host: ViewHost; look?: 'primary' }): ReactNode {
  const words = tabWords[language]
  const [installed, setInstalled] = useState(false)
  const task = useTask()
  if (installed) return <Notice>{words.enablePlugin}</Notice>
  const install = (): void => task.run(() => call('vault/install-plugin', {}).then(() => setInstalled(true)))
  return (
    <>
      <div className="grove-cluster"><Button look={look} disabled={task.busy} onClick={install}>{words.installPlugin}</Button><span className="grove-hint">{words.pluginAbout}</span></div>
      {task.error !== undefined && <Notice kind="error">{messageOf(task.error, language)}</Notice>}
    </>
  )
}

/** Offers a vault while there is none, then follows the first sync. */
export function FirstRun({ host, status, onDismiss }: { host: ViewHost; status: Status; onDismiss: () => void }): ReactNode {
  const words = tabWords[host.language]
  // The status can name the vault before the request that set it has answered.
  const [offered] = useState(status.state === 'no-vault')
  const [chosen, setChosen] = useState<string>()
  if (!offered) return null
  const vault = status.vault ?? chosen
  return (
    <section className="grove-offer" aria-label={words.offer}>
      <Gem size={18} />
      <div className="grove-stack">
        <b>{!vault ? words.offer : status.state === 'current' ? words.synced(vault) : words.syncingTo(vault)}</b>
        {vault && status.state !== 'current' && !status.progress && status.problems.length === 0 && <Progress label={words.writing} />}
        {vault ? <InstallPlugin host={host} look="primary" /> : <VaultChoice host={host} onChosen={setChosen} />}
      </div>
      <IconButton icon={X} label={words.dismiss} onClick={onDismiss} />
    </section>
  )
}
