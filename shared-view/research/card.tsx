import {
  Ban, CircleCheck, CircleQuestionMark, File, FlaskConical, Folder, Footprints, Lightbulb, type LucideIcon, Scale, StickyNote, Target, Wrench,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { Language } from '../../shared-format/model.ts'
import { isDeadEnd, isLive, isSuggestion, type Kind, type ResearchNode } from '../../shared-format/research/model.ts'
import { gistOf, statePhrase } from '../../shared-format/research/phrases.ts'
import { researchWords } from '../../shared-format/words/research.ts'
import { researchViewWords } from '../../shared-format/words/research-view.ts'

const ICONS: Record<Kind, LucideIcon> = {
  goal: Target, topic: Folder, question: CircleQuestionMark, hypothesis: Lightbulb, step: Footprints, action: Wrench,
  evidence: FlaskConical, decision: Scale, dead_end: Ban, conclusion: CircleCheck, artifact: File, note: StickyNote,
}

const tintOf = (node: ResearchNode): string => (isDeadEnd(node) ? 'dead_end' : node.kind === 'dead_end' ? 'hypothesis' : node.kind)

function badgeOf(node: ResearchNode): string | undefined {
  if (!isLive(node) || node.archived) return undefined
  return isDeadEnd(node) ? 'danger' : node.closeReason === 'solved' ? 'success' : node.status === 'active' ? 'accent' : undefined
}

/** A node's kind, state and id. */
export function Kicker({ language, node }: { language: Language; node: ResearchNode }): ReactNode {
  const Icon = ICONS[node.kind]
  const state = isSuggestion(node) && !node.archived ? researchViewWords[language].suggestion : statePhrase(researchWords[language], node)
  return (
    <div className="grove-research-kicker" data-tint={tintOf(node)}>
      <Icon size={13} />
      <b>{researchWords[language].kinds[node.kind]}</b>
      {state && <span className="grove-badge" data-kind={badgeOf(node)}>{state}</span>}
      <span className="grove-research-id">{node.sources.length > 1 && `×${node.sources.length} · `}{node.id}</span>
    </div>
  )
}

export function Card({ language, node }: { language: Language; node: ResearchNode }): ReactNode {
  const gist = gistOf(node).slice(0, 200)
  return (
    <div className="grove-research-card" data-tint={tintOf(node)} data-live={isLive(node)}>
      <Kicker language={language} node={node} />
      <div className="grove-research-words">
        <p>{node.title}</p>
        {gist && <p className="grove-muted">{gist}</p>}
      </div>
    </div>
  )
}
