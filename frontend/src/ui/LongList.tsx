import { useVirtualizer } from '@tanstack/react-virtual'
import { useRef, type ReactNode } from 'react'

const rowHeight = 36

type Props<Item> = { label: string; items: readonly Item[]; rows?: number; children: (item: Item) => ReactNode }

/** A list of any length, of which only the rows in sight are drawn. */
export function LongList<Item>({ label, items, rows = 8, children }: Props<Item>) {
  const scroller = useRef<HTMLElement>(null)
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  })
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it
    <section ref={scroller} className="long-list" aria-label={label} tabIndex={0} style={{ maxHeight: rows * rowHeight + 2 }}>
      <ul style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => (
          <li
            key={index}
            ref={list.measureElement}
            data-index={index}
            aria-posinset={index + 1}
            aria-setsize={items.length}
            style={{ transform: `translateY(${start}px)` }}
          >
            {children(items[index]!)}
          </li>
        ))}
      </ul>
    </section>
  )
}
