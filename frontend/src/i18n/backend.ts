import type attach from '../../../backend/i18n/locales/attach.json'
import type database from '../../../backend/i18n/locales/database.json'
import type entries from '../../../backend/i18n/locales/entries.json'
import type gateway from '../../../backend/i18n/locales/gateway.json'
import type git from '../../../backend/i18n/locales/git.json'
import type job from '../../../backend/i18n/locales/job.json'
import type notes from '../../../backend/i18n/locales/notes.json'
import type project from '../../../backend/i18n/locales/project.json'
import type release from '../../../backend/i18n/locales/release.json'
import type rewrite from '../../../backend/i18n/locales/rewrite.json'
import type scope from '../../../backend/i18n/locales/scope.json'
import type search from '../../../backend/i18n/locales/search.json'
import type shell from '../../../backend/i18n/locales/shell.json'
import type spend from '../../../backend/i18n/locales/spend.json'
import type { FaultError, I18nMessage } from '../api/types.gen'
import { render, type Args, type Catalogue } from './translate'

const files = import.meta.glob<Catalogue>('../../../backend/i18n/locales/*.json', { eager: true, import: 'default' })
const catalogue: Catalogue = Object.assign({}, ...Object.values(files))

type SharedKey = keyof (typeof attach &
  typeof database &
  typeof entries &
  typeof gateway &
  typeof git &
  typeof job &
  typeof notes &
  typeof project &
  typeof release &
  typeof rewrite &
  typeof scope &
  typeof search &
  typeof shell &
  typeof spend)

/** A text that the window shares with the tray and the commands. */
export const shared = (key: SharedKey, args?: Args) => render(catalogue, key, args)

export const say = (message: I18nMessage) => render(catalogue, message.key, message.args)

export const cause = (fault: FaultError) => render(catalogue, `error.${fault.code}`, fault.args)

export const advice = (fault: FaultError) => render(catalogue, `error.${fault.code}.next`, fault.args)
