import { Braces, Copy, Download, FileImage, FolderInput, Gem, LayoutDashboard, List, ListTree, type LucideIcon, Network, Shapes } from 'lucide-react'
import { type ReactNode, useRef, useState } from 'react'
import type { Input } from '../../shared-format/contract/index.ts'
import { LEVELS } from '../../shared-format/model.ts'
import { fileName } from '../../shared-format/safe-text/file-name.ts'
import { tabWords } from '../../shared-format/words/tab.ts'
import { actionWords } from '../../shared-format/words/view-actions.ts'
import { viewWords } from '../../shared-format/words/view.ts'
import { IconButton, Segments } from '../../shared-view/controls/button.tsx'
import { Notice } from '../../shared-view/controls/notice.tsx'
import { Popover } from '../../shared-view/controls/popover.tsx'
import { usePref } from '../../shared-view/data/pref.ts'
import { messageOf, useQuery } from '../../shared-view/data/query.ts'
import { useTask } from '../../shared-view/data/task.ts'
import { exportPicture, type PictureRequest, type ViewHost, type ViewName } from '../../shared-view/index.ts'

type TextFormat = Input<'export'>['format']

interface MenuProps {
  host: ViewHost
  sessionId: string
  view: ViewName
}

const SCOPES = ['conversation', 'tree', 'workspace'] as const
const TEXTS: [TextFormat, LucideIcon][] = [['mindmap', Network], ['outline', ListTree], ['titles', List], ['canvas', LayoutDashboard], ['json', Braces]]
const PICTURES: [PictureRequest['format'], LucideIcon][] = [['svg', Shapes], ['png', FileImage]]

function download(name: string, blob: Blob): void {
  const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(blob), download: name })
  link.click()
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000)
}

/** By the vault's name and not its path, which under WSL is another one for Obsidian. */
const obsidianLink = (vault: string, file: string): string =>
  `obsidian://open?vault=${encodeURIComponent(vault.split(/[\\/]/).findLast(Boolean) ?? '')}&file=${encodeURIComponent(file)}`

function Exports({ host, sessionId, view, close }: MenuProps & { close: () => void }): ReactNode {
  const { call, language } = host
  const words = tabWords[language]
  const [scope, setScope] = useState<(typeof SCOPES)[number]>(view === 'forest' ? 'workspace' : view === 'outline' ? 'conversation' : 'tree')
  const [level, setLevel] = usePref(host, 'export-level', LEVELS)
  const files = useQuery(call, 'vault/files', { sessionId }).value
  const panel = useRef<HTMLDivElement>(null)
  const task = useTask()
  const run = (work: () => Promise<void>) => (): void => task.run(() => work().then(close))
  const request = (format: TextFormat): Input<'export'> => ({ sessionId, format, scope, level, language })

  const downloadText = (format: TextFormat): Promise<void> => call('export', request(format)).then(({ name, text }) => download(name, new Blob([text])))
  const save = (format: TextFormat): Promise<void> => call('export/save', request(format)).then(({ path }) => host.notify(actionWords[language].saved(path)))

  async function copy(format: TextFormat): Promise<void> {
    await navigator.clipboard.writeText((await call('export', request(format))).text)
    host.notify(words.copied)
  }

  async function downloadPicture(format: PictureRequest['format']): Promise<void> {
    const { title, blob } = await exportPicture(host, { sessionId, scope, format }, panel.current ?? document.body)
    download(`${fileName(title, 'Grove')}.${format}`, blob)
  }

  const live = files && { conversation: files.note, tree: files.canvas ?? files.mindmap ?? files.outline, workspace: files.forest }[scope]
  const liveFile = live ?? files?.note
  return (
    <div ref={panel} className="grove-exports" aria-busy={task.busy}>
      <Segments label={words.scope} value={scope} options={SCOPES.map(name => [name, words.scopes[name]] as const)} onChange={setScope} />
      <div>
        <Segments label={viewWords[language].level} value={level} options={LEVELS.map(name => [name, viewWords[language].levels[name]] as const)} onChange={setLevel} />
        {TEXTS.map(([format, Icon]) => (
          <div key={format} className="grove-line">
            <button type="button" className="grove-row" title={words.download} onClick={run(() => downloadText(format))}><Icon size={15} />{words.formats[format]}</button>
            {isSecureContext && <IconButton icon={Copy} label={words.copy(words.formats[format])} onClick={run(() => copy(format))} />}
            {files?.vault && <IconButton icon={FolderInput} label={words.save(words.formats[format])} onClick={run(() => save(format))} />}
          </div>
        ))}
      </div>
      <div>
        {PICTURES.map(([format, Icon]) => (
          <button key={format} type="button" className="grove-row" title={words.download} onClick={run(() => downloadPicture(format))}><Icon size={15} />{words.formats[format]}</button>
        ))}
      </div>
      {files?.vault && liveFile && <div><a className="grove-row" href={obsidianLink(files.vault, liveFile)}><Gem size={15} />{words.openInObsidian}</a></div>}
      {task.error !== undefined && <Notice kind="error">{messageOf(task.error, language)}</Notice>}
    </div>
  )
}

export const ExportMenu = (props: MenuProps): ReactNode =>
  <Popover label={tabWords[props.host.language].export} icon={Download}>{close => <Exports {...props} close={close} />}</Popover>
