import type { AociWrittenRule } from '../api/types.gen'
import { LongList } from '../ui/LongList'
import { t } from './texts'

const wordings: Record<string, 'rule.exclude' | 'rule.observe'> = { exclude: 'rule.exclude', observe: 'rule.observe' }

/** The rules that an edit adds to a scope, and those that it drops. */
export function Rules({ added, removed }: { added: AociWrittenRule[]; removed: AociWrittenRule[] }) {
  if (added.length + removed.length === 0) return null
  return (
    <LongList label={t('rules')} items={[...added, ...removed]} rows={4}>
      {(rule) => (
        <>
          <span className={`pill ${added.includes(rule) ? 'accent' : 'idle'}`}>
            {t(added.includes(rule) ? 'rule.added' : 'rule.removed')}
          </span>
          <span className="grow clip" title={rule.pattern}>
            {t(wordings[rule.action] ?? 'rule.index', { pattern: rule.pattern })}
          </span>
        </>
      )}
    </LongList>
  )
}
