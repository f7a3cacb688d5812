import type { LucideIcon } from 'lucide-react'
import type { ButtonHTMLAttributes, ReactNode } from 'react'

type Attributes = ButtonHTMLAttributes<HTMLButtonElement>

export function Button({ icon: Icon, look, children, ...rest }: Attributes & { icon?: LucideIcon; look?: 'primary' | 'danger' | 'quiet' }): ReactNode {
  return (
    <button type="button" className="grove-button" data-look={look} {...rest}>
      {Icon && <Icon size={14} />}
      {children}
    </button>
  )
}

export function IconButton({ icon: Icon, label, ...rest }: Attributes & { icon: LucideIcon; label: string }): ReactNode {
  return <button type="button" className="grove-icon-button" aria-label={label} title={label} {...rest}><Icon size={15} /></button>
}

interface ChoiceProps<Value> {
  label: string
  value: Value
  options: readonly (readonly [value: Value, label: string])[]
  onChange: (value: Value) => void
}

/** One of a few, side by side. */
export function Segments<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>): ReactNode {
  return (
    <div className="grove-segments" role="group" aria-label={label}>
      {options.map(([option, text]) => <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>{text}</button>)}
    </div>
  )
}

/** One of many. */
export function Select<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>): ReactNode {
  return (
    <select className="grove-input" aria-label={label} value={value} onChange={event => onChange(event.target.value as Value)}>
      {options.map(([option, text]) => <option key={option} value={option}>{text}</option>)}
    </select>
  )
}
