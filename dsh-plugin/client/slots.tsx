import { Component, type ComponentType, type ReactNode } from 'react'
import { tabWords } from '../../shared-format/words/tab.ts'
import { Button } from '../../shared-view/controls/button.tsx'
import { Notice } from '../../shared-view/controls/notice.tsx'
import { messageOf } from '../../shared-view/data/query.ts'
import type { ViewHost } from '../../shared-view/host.ts'
import type { SlotEntry } from './context.ts'
import { type Page, type PartProps, usePageState } from './page.ts'

/** A throw while DSH loads a plugin replaces its whole page with an error. */
export function guarded<Result>(feature: string, start: () => Result): Result | undefined {
  try {
    return start()
  } catch (error) {
    console.error(`Grove could not add ${feature}:`, error)
    return undefined
  }
}

/** A part that has room says what went wrong. A small one just disappears. */
class Boundary extends Component<{ host: ViewHost; explains: boolean; children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {}

  static getDerivedStateFromError = (error: unknown): object => ({ error })

  override render(): ReactNode {
    const { host: { language }, explains, children } = this.props
    if (this.state.error === undefined) return children
    const words = tabWords[language]
    const retry = <Button onClick={() => this.setState({ error: undefined })}>{words.retry}</Button>
    return explains && <div className="grove grove-banner"><Notice kind="error" actions={retry}>{words.crashed(messageOf(this.state.error, language))}</Notice></div>
  }
}

/** Puts `Part` into a slot. It stays dormant on a DSH that lacks the slot. */
export function mount<Props extends object>(page: Page, entry: SlotEntry, Part: ComponentType<Props & PartProps>, explains = false): void {
  function Mounted(props: Props): ReactNode {
    usePageState(page, 'language')
    const host = page.host()
    return <Boundary host={host} explains={explains}><Part {...props} page={page} host={host} /></Boundary>
  }
  const { slots } = page.ctx
  guarded(entry.name, () => slots.inject(entry.name, () => guarded(entry.name, () => slots.register(entry, Mounted)) ?? (() => undefined)))
}
