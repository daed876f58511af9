import type { AociWrittenRule } from '../api/types.gen'
import { translator } from '../i18n/translate'
import { LongList } from '../ui/LongList'
import texts from './texts.json'

const t = translator(texts)
const wordings: Record<string, keyof typeof texts> = { exclude: 'rule.exclude', observe: 'rule.observe' }

/** The rules that an edit adds to a scope, and those that it drops. */
export function Rules({ added, removed }: { added: AociWrittenRule[]; removed: AociWrittenRule[] }) {
  if (added.length + removed.length === 0) return null
  return (
    <LongList label={t('rules')} items={[...added, ...removed]} rows={4}>
      {(rule) => (
        <>
          <span className="pill">{t(added.includes(rule) ? 'rule.added' : 'rule.removed')}</span>
          <span className="grow clip" title={rule.pattern}>
            {t(wordings[rule.action] ?? 'rule.index', { pattern: rule.pattern })}
          </span>
        </>
      )}
    </LongList>
  )
}
