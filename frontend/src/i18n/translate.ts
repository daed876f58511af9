import type { I18nLang } from '../api/types.gen'

export type Catalogue = Record<string, Record<I18nLang, string>>
export type Args = Record<string, string | number>

let language: I18nLang = navigator.language.startsWith('zh') ? 'zh' : 'en'

/** The locale for numbers and dates: the person's own, if it is of our language. */
export function locale() {
  if (language === 'zh') return 'zh-CN'
  return navigator.language.startsWith('en-') ? navigator.language : 'en'
}

export function setLanguage(next: I18nLang) {
  language = next
  document.documentElement.lang = locale()
}

export function render(catalogue: Catalogue, key: string, args: Args = {}) {
  const singular = String(args.count) === '1' ? catalogue[`${key}.one`] : undefined
  const entry = singular ?? catalogue[key]
  // One pass, so that braces in a user's text are never expanded.
  return (entry?.[language] ?? key).replace(
    /\{(\w+)\}/g,
    (placeholder, name: string) => args[name]?.toLocaleString(locale()) ?? placeholder,
  )
}

/** Gives a screen its texts. A key or a language that is missing fails the type check. */
export function translator<Texts extends Catalogue>(texts: Texts) {
  return (key: keyof Texts & string, args?: Args) => render(texts, key, args)
}
