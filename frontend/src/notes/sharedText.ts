import catalogue from '../../../backend/i18n/locales/notes.json'
import { translator } from '../i18n/translate'

/** A text about notes that the window shares with the commands. */
export const sharedText = translator(catalogue)
