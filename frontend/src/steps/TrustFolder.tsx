import { useAction } from '../api/hooks'
import { shared } from '../i18n/backend'
import { Confirm } from '../ui/Modal'
import { t } from './texts'

/** Asks before Git's own settings are changed. */
export function TrustFolder({ path, onTrusted, onClose }: { path: string; onTrusted: () => unknown; onClose: () => void }) {
  const trust = useAction('folder.trust', path)
  const confirm = async () => {
    const answer = await trust.run({ path })
    if (answer) await onTrusted()
    return answer
  }
  return (
    <Confirm title={shared('action.trust_folder')} action={trust} onClose={onClose} onConfirm={confirm}>
      <pre>{path}</pre>
      <p>{t('trust.text')}</p>
    </Confirm>
  )
}
