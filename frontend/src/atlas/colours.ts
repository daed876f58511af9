import { freshnessOf, states, tagCounts, type Filter, type Standings, type State } from './filter'
import { t } from './texts'
import type { Place } from './tree'

export const colourings = ['layer', 'importance', 'freshness'] as const
export type Colouring = (typeof colourings)[number]

/** One key of the legend, with the filter that shows only its files. */
export type Key = { label: string; colour: string; only: Partial<Filter> }
export type Palette = { keys: Key[]; colourOf: (file: Place) => string }

export const grey = 'var(--tile-grey)'
const ofHue = (hue: number) => `oklch(var(--tile-lightness) var(--tile-chroma) ${hue})`
// Neighbours in this list are far apart on the wheel, since the commonest layers get the first ones.
const layerHues = [265, 165, 65, 350, 215, 120, 310, 30, 190, 90, 288, 142, 10, 240, 48, 330]

const stateColours: Record<State, string> = {
  fresh: ofHue(160),
  changed: ofHue(75),
  waiting: ofHue(265),
  removed: ofHue(20),
  unknown: grey,
}

export function paletteOf(colouring: Colouring, files: Place[], standings: Standings): Palette {
  if (colouring === 'layer') return byLayer(files)
  return colouring === 'importance' ? byImportance(files) : byFreshness(files, standings)
}

function byLayer(files: Place[]): Palette {
  const colours = new Map(tagCounts(files, 'layer').map(([layer], index) => [layer, ofHue(layerHues[index % layerHues.length]!)]))
  return {
    keys: [...colours].map(([label, colour]) => ({ label, colour, only: { tag: `layer:${label}` } })),
    colourOf: ({ entry }) => colours.get(entry?.tags.layer ?? '') ?? grey,
  }
}

function byImportance(files: Place[]): Palette {
  const ofRank = (rank: number) => `color-mix(in oklab, var(--tile-strong) ${Math.round((100 * rank ** 2) / 81)}%, var(--tile-weak))`
  const ranks = new Map(files.flatMap(({ entry }) => (entry?.rank ? [[entry.tags.importance, entry.rank] as const] : [])))
  const highestFirst = [...ranks].sort((a, b) => b[1] - a[1])
  return {
    keys: highestFirst.map(([label, rank]) => ({ label, colour: ofRank(rank), only: { tag: `importance:${label}` } })),
    colourOf: ({ entry }) => (entry?.rank ? ofRank(entry.rank) : grey),
  }
}

function byFreshness(files: Place[], standings: Standings): Palette {
  const present = new Set(files.map((file) => freshnessOf(file, standings)))
  return {
    keys: states
      .filter((state) => present.has(state))
      .map((state) => ({ label: t(`state.${state}`), colour: stateColours[state], only: { state } })),
    colourOf: (file) => stateColours[freshnessOf(file, standings)],
  }
}
