import type { ReactNode } from 'react'
import './spend.css'

export type TallyRow = { key: string; name: ReactNode; cells: ReactNode[] }

/** A table of figures. The first heading is that of the rows' names. */
export function Tally({ label, headings, rows }: { label: string; headings: string[]; rows: TallyRow[] }) {
  return (
    <table className="tally" aria-label={label}>
      <thead>
        <tr className="quiet small">
          {headings.map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ key, name, cells }) => (
          <tr key={key}>
            <th scope="row">{name}</th>
            {cells.map((cell, column) => (
              <td key={column}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  )
}
