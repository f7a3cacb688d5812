import { type ReactNode, useState } from 'react'
import { LEVELS } from '../../shared-format/model.ts'
import type { Format, Settings } from '../../shared-format/settings.ts'
import { settingsWords } from '../../shared-format/words/tab-settings.ts'
import { actionWords } from '../../shared-format/words/view-actions.ts'
import { viewWords } from '../../shared-format/words/view.ts'
import { Button, Select } from '../../shared-view/controls/button.tsx'
import { Check, Field, TextField } from '../../shared-view/controls/field.tsx'
import { Notice } from '../../shared-view/controls/notice.tsx'
import { messageOf, useQuery } from '../../shared-view/data/query.ts'
import { useTask } from '../../shared-view/data/task.ts'
import type { ViewHost } from '../../shared-view/host.ts'
import { InstallPlugin } from './first-run.tsx'
import type { PartProps } from './page.ts'
import { StatusBanners, useStatus } from './status.tsx'

const filled = (lines: string[]): string[] => lines.map(line => line.trim()).filter(Boolean)

/** Fields hold what is typed as it is, blank lines included. Only the keys that were touched are sent. */
function cleaned({ vault, exclude, ...rest }: Partial<Settings>): Record<string, unknown> {
  return {
    ...rest,
    ...(vault !== undefined && { vault: vault?.trim() || null }),
    ...(exclude && { exclude: { workspaces: filled(exclude.workspaces), conversations: filled(exclude.conversations) } }),
  }
}

function Form({ host, loaded, file }: { host: ViewHost; loaded: Settings; file: string }): ReactNode {
  const { call, language } = host
  const words = settingsWords[language]
  const [saved, setSaved] = useState(loaded)
  const [edits, setEdits] = useState<Partial<Settings>>()
  const vaults = useQuery(call, 'vaults', {}).value?.vaults
  const task = useTask()
  const settings = { ...saved, ...edits }
  const { formats, exclude, research } = settings
  const change = (changes: Partial<Settings>): void => setEdits({ ...edits, ...changes })

  const save = (): void => task.run(async () => {
    setSaved((await call('settings/save', { changes: cleaned(edits ?? {}) })).settings)
    setEdits(latest => (latest === edits ? undefined : latest))
  })

  return (
    <form className="grove-settings" onSubmit={event => { event.preventDefault(); save() }}>
      <h3>{words.vaultHeading}</h3>
      <Field label={words.vault} hint={words.vaultHint}>
        <input className="grove-input" list="grove-vaults" value={settings.vault ?? ''} onChange={event => change({ vault: event.target.value })} />
      </Field>
      <datalist id="grove-vaults">{vaults?.map(({ path }) => <option key={path} value={path} />)}</datalist>
      {saved.vault && <InstallPlugin key={saved.vault} host={host} />}
      <div className="grove-pair">
        <TextField label={words.folder} value={settings.folder} onChange={folder => change({ folder })} />
        <Field label={words.historyDays}>
          <input
            className="grove-input" type="number" min={0} step="any" placeholder={words.allHistory} value={settings.historyDays ?? ''}
            onChange={({ target: { value } }) => change({ historyDays: value === '' ? null : Number(value) })}
          />
        </Field>
        <Field label={viewWords[language].level}>
          <Select label={viewWords[language].level} value={settings.level} options={LEVELS.map(name => [name, viewWords[language].levels[name]] as const)} onChange={level => change({ level })} />
        </Field>
        <Field label={words.language}>
          <Select label={words.language} value={settings.language} options={[['auto', words.automatic], ['en', 'English'], ['zh', '中文']]} onChange={chosen => change({ language: chosen })} />
        </Field>
      </div>
      <div role="group" aria-label={words.formatsLabel}>
        <span className="grove-label">{words.formatsLabel}</span>
        <div className="grove-choices">
          {(Object.entries(words.formats) as [Format, string][]).map(([format, label]) => (
            <Check key={format} checked={formats.includes(format)} onChange={on => change({ formats: on ? [...formats, format] : formats.filter(other => other !== format) })}>{label}</Check>
          ))}
        </div>
      </div>

      <h3>{words.privacyHeading}</h3>
      {(['workspaces', 'conversations'] as const).map(key => (
        <TextField key={key} {...words.exclude[key]} rows={2} value={exclude[key].join('\n')} onChange={text => change({ exclude: { ...exclude, [key]: text.split('\n') } })} />
      ))}
      <Check hint={words.fullAccessHint} checked={settings.tokenMayPromptFullAccess} onChange={on => change({ tokenMayPromptFullAccess: on })}>{words.fullAccess}</Check>

      <h3>{viewWords[language].views.research}</h3>
      {(['enabled', 'brief', 'modelExtraction'] as const).map(key => (
        <Check key={key} hint={words.research[key].hint} checked={research[key]} onChange={on => change({ research: { ...research, [key]: on } })}>{words.research[key].label}</Check>
      ))}

      <p className="grove-hint">{words.file(file)}</p>
      <div className="grove-settings-foot">
        {task.error !== undefined && <Notice kind="error">{messageOf(task.error, language)}</Notice>}
        <span className="grove-hint" role="status">{edits ? words.unsaved : saved !== loaded && words.saved}</span>
        <Button type="submit" look="primary" disabled={!edits || task.busy}>{actionWords[language].save}</Button>
      </div>
    </form>
  )
}

export function SettingsPage({ host }: PartProps): ReactNode {
  const { value, error } = useQuery(host.call, 'settings', {})
  const status = useStatus(host)
  return (
    <div className="grove grove-settings" lang={host.language}>
      <div><h2>Grove</h2><p className="grove-muted">{settingsWords[host.language].about}</p></div>
      {status && <StatusBanners host={host} status={status} />}
      {error !== undefined && <Notice kind="error">{messageOf(error, host.language)}</Notice>}
      {value && <Form host={host} loaded={value.settings} file={value.file} />}
    </div>
  )
}
