const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' })

export type Stretch = { text: string; differs: boolean }

/** Cuts a text into stretches, and marks those whose words the other text lacks. It finds the words of Chinese too. */
export function differences(text: string, other: string): Stretch[] {
  const known = new Set(Array.from(segmenter.segment(other), ({ segment }) => segment))
  const stretches: Stretch[] = []
  for (const { segment, isWordLike } of segmenter.segment(text)) {
    const last = stretches.at(-1)
    // Spaces and punctuation go with the word before them.
    const differs = isWordLike ? !known.has(segment) : (last?.differs ?? false)
    if (last?.differs === differs) last.text += segment
    else stretches.push({ text: segment, differs })
  }
  return stretches
}

/** aoci's lists have no space after a comma, and so no place to wrap. */
export const spaced = (list = '') => list.replace(/,(?=\S)/g, ', ')

/** The fields of an entry's line that people read. A line of another shape is given whole, as the purpose. */
export function plainFields(line: string) {
  const [, purpose = line, offers = '', watch = ''] = /\]: *F:(.*?)\| *R:.*?\| *A:(.*?)\| *S:(.*)/.exec(line) ?? []
  // aoci writes a dash where there is nothing to say.
  const said = (field: string) => field.trim().replace(/^-$/, '')
  return { purpose: said(purpose), offers: spaced(said(offers)), watch: said(watch) }
}
