import { Breadcrumb, BreadcrumbButton, BreadcrumbDivider, BreadcrumbItem } from '@fluentui/react-components'
import { Fragment } from 'react'

type Props = { label: string; names: string[]; size?: 'small'; onChoose: (depth: number) => void }

/** The folders from the top down to the one on show. Each leads back to itself. */
export function Trail({ label, names, size, onChoose }: Props) {
  return (
    <Breadcrumb className="trail" size={size} aria-label={label}>
      {names.map((name, depth) => (
        <Fragment key={depth}>
          {depth > 0 && <BreadcrumbDivider />}
          <BreadcrumbItem>
            <BreadcrumbButton current={depth === names.length - 1} onClick={() => onChoose(depth)}>
              {name}
            </BreadcrumbButton>
          </BreadcrumbItem>
        </Fragment>
      ))}
    </Breadcrumb>
  )
}
