import { Bot, Copy, GitBranch, Layers, LoaderCircle, MessageSquare, StickyNote } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import type { Language } from '../../shared-format/model.ts'
import { mainPoints, POINT_MARKS } from '../../shared-format/render/phrases.ts'
import { fileWords } from '../../shared-format/words/files.ts'
import { viewWords } from '../../shared-format/words/view.ts'
import { type Badge, faceOf } from './face.ts'
import type { Spot } from './spots.ts'

export const KIND_ICONS = { root: MessageSquare, fork: GitBranch, clone: Copy, subagent: Bot }

export const Badges = ({ badges }: { badges: Badge[] }): ReactNode => badges.map(({ text, kind, spins }) => (
  <span key={text} className="grove-badge" data-kind={kind}>{spins && <LoaderCircle size={11} className="grove-spin" />}{text}</span>
))

export const UnreadDot = ({ language }: { language: Language }): ReactNode =>
  <span className="grove-unread" role="img" aria-label={viewWords[language].unread} title={viewWords[language].unread} />

interface CardProps {
  spot: Spot
  language: Language
  current?: string
  withTurns: boolean
}

export const Card = memo(function Card({ spot, language, current, withTurns }: CardProps): ReactNode {
  const { title, text, note, meta, badges } = faceOf(spot, language, current, withTurns)
  const Icon = spot.kind === 'turn' ? undefined : spot.kind === 'tuck' ? Layers : KIND_ICONS[spot.branch.kind]
  const kinds = spot.kind === 'turn' ? [...new Set(mainPoints(spot.turn.points).map(({ kind }) => kind))] : []
  return (
    <div className="grove-card" data-heads={withTurns && spot.kind === 'branch'}>
      <div className="grove-card-title">
        {Icon && <Icon size={14} />}
        <span className="grove-clip" title={title}>{title}</span>
        {spot.kind === 'branch' && spot.branch.unread && <UnreadDot language={language} />}
      </div>
      <div className="grove-card-text" data-note={Boolean(note)}>{note && <StickyNote size={12} />}{(note || text).slice(0, 240)}</div>
      <div className="grove-card-meta">
        <span className="grove-clip">{meta}</span>
        <span className="grove-spacer" />
        {kinds.map(kind => <span key={kind} role="img" aria-label={fileWords[language].points[kind]} title={fileWords[language].points[kind]}>{POINT_MARKS[kind]}</span>)}
        <Badges badges={badges} />
      </div>
    </div>
  )
})
