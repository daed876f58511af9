// Help shows docs/guide.md and its translation, which the build takes in with their pictures.
import english from '../../../docs/guide.md?raw'
import chinese from '../../../docs/guide.zh-CN.md?raw'
import type { I18nLang } from '../api/types.gen'

export type Chapter = { title: string; markdown: string }

const guides: Record<I18nLang, string> = { en: english, zh: chinese }
const pictures = import.meta.glob<string>('../../../docs/images/*.png', { eager: true, import: 'default' })

/** The guide's second-level sections. What stands before the first is for those who read the file itself. */
export function chapters(language: I18nLang): Chapter[] {
  const [, ...sections] = guides[language].split(/^## /m)
  return sections.map((section) => {
    const [title = ''] = section.split(/\r?\n/, 1)
    return { title, markdown: `## ${section}` }
  })
}

/** Where the window finds a picture that the guide names, such as "images/setup.png". */
export const pictureAddress = (path: string) => pictures[`../../../docs/${path}`]
