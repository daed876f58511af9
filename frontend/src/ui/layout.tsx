import { useEffect, useRef, type ReactNode } from 'react'

/** A screen's heading. It takes the focus, so that the keyboard and a screen reader start from the top. */
export function Title({ title, text, children }: { title: string; text?: ReactNode; children?: ReactNode }) {
  const heading = useRef<HTMLHeadingElement>(null)
  useEffect(() => heading.current?.focus(), [])
  return (
    <header className="row">
      <div className="grow">
        <h1 ref={heading} tabIndex={-1}>
          {title}
        </h1>
        {text && <p className="quiet">{text}</p>}
      </div>
      {children && <div className="row">{children}</div>}
    </header>
  )
}

export function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="stack section">
      <h2>{title}</h2>
      <div className="card rows">{children}</div>
    </section>
  )
}

export type LineProps = { icon?: ReactNode; title: ReactNode; text?: ReactNode }

/** A line of a card: what it is on the left, and its controls on the right. */
export function Line({ icon, title, text, children }: LineProps & { children?: ReactNode }) {
  return (
    <div className="row setting">
      {icon}
      <div className="grow">
        <p>{title}</p>
        {text && <p className="quiet small">{text}</p>}
      </div>
      {children}
    </div>
  )
}

/** Named values, as tiles or as a table. Those without a value are left out. */
export function Facts({ items, look = 'facts' }: { items: Array<[string, ReactNode]>; look?: 'facts' | 'figures' }) {
  return (
    <dl className={look}>
      {items
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name}>
            <dt className="quiet">{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  )
}

/** Details that few need. Turning open on unfolds them, and only the person folds them again. */
export function More({ title, open, children }: { title: string; open?: boolean; children: ReactNode }) {
  const details = useRef<HTMLDetailsElement>(null)
  useEffect(() => {
    if (open) details.current!.open = true
  }, [open])
  return (
    <details ref={details}>
      <summary>{title}</summary>
      <div className="stack">{children}</div>
    </details>
  )
}
