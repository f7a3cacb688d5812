import type { ReactNode } from 'react'

export function Field({ label, hint, children }: { label: string; hint?: string; children: ReactNode }): ReactNode {
  return (
    <div className="grove-field">
      <label><span className="grove-label">{label}</span>{children}</label>
      {hint && <p className="grove-hint">{hint}</p>}
    </div>
  )
}

interface TextProps {
  label: string
  hint?: string
  value: string
  placeholder?: string
  /** With rows, it takes several lines. */
  rows?: number
  maxLength?: number
  disabled?: boolean
  onChange: (value: string) => void
}

export function TextField({ label, hint, rows, onChange, ...rest }: TextProps): ReactNode {
  const Input = rows ? 'textarea' : 'input'
  return <Field label={label} hint={hint}><Input className="grove-input" rows={rows} onChange={event => onChange(event.target.value)} {...rest} /></Field>
}

interface CheckProps {
  children: ReactNode
  hint?: string
  checked: boolean
  disabled?: boolean
  /** Makes it one of a group of radio buttons. */
  group?: string
  onChange: (checked: boolean) => void
}

export function Check({ children, hint, group, onChange, ...rest }: CheckProps): ReactNode {
  return (
    <label className="grove-check">
      <input type={group ? 'radio' : 'checkbox'} name={group} onChange={event => onChange(event.target.checked)} {...rest} />
      <span>{children}{hint && <span className="grove-hint">{hint}</span>}</span>
    </label>
  )
}
