import type { HistoryDriftKind } from '../api/types.gen'
import { t } from './texts'

export const kinds = ['added', 'changed', 'removed'] as const
export const kindTones = { added: 'good', changed: 'drift', removed: 'bad' }
export const kindLabel = (kind: HistoryDriftKind) => t(`kind.${kind}`)
