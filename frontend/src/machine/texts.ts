import { translator } from '../i18n/translate'
import texts from './texts.json'

export const t = translator(texts)
