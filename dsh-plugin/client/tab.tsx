import { Gem } from 'lucide-react'
import { type ReactNode, useEffect } from 'react'
import { tabWords } from '../../shared-format/words/tab.ts'
import { IconButton } from '../../shared-view/controls/button.tsx'
import { usePref } from '../../shared-view/data/pref.ts'
import { GroveView, type ViewState } from '../../shared-view/index.ts'
import { FULL_HEIGHT } from './dom.ts'
import { ExportMenu } from './export-menu.tsx'
import { FirstRun } from './first-run.tsx'
import type { PartProps } from './page.ts'
import { StatusBanners, useStatus } from './status.tsx'

export function Tab({ page, host, sessionId }: PartProps & { sessionId: string }): ReactNode {
  const status = useStatus(host)
  const [offer, setOffer] = usePref(host, 'vault-offer', ['shown', 'dismissed'])

  useEffect(() => {
    page.set({ tabShown: true })
    return () => page.set({ tabShown: false })
  }, [page])

  const toolbar = (state: ViewState): ReactNode => (
    <>
      {status?.state === 'no-vault' && offer === 'dismissed' && <IconButton icon={Gem} label={tabWords[host.language].offer} onClick={() => setOffer('shown')} />}
      <ExportMenu host={host} sessionId={state.sessionId ?? sessionId} view={state.view} />
    </>
  )
  return (
    <div className="grove grove-tab" lang={host.language} {...FULL_HEIGHT}>
      <div className="grove-banner">
        {status && offer === 'shown' && <FirstRun host={host} status={status} onDismiss={() => setOffer('dismissed')} />}
        {status && <StatusBanners host={host} status={status} />}
      </div>
      <GroveView host={host} sessionId={sessionId} toolbar={toolbar} />
    </div>
  )
}
