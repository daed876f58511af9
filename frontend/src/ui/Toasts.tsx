import { Button } from '@fluentui/react-components'
import { DismissRegular } from '@fluentui/react-icons'
import { Fault, Note } from './feedback'
import { t } from './texts'
import { currentToast, dismissToast } from './toast'

export function Toasts() {
  const { text, fault } = currentToast.useValue()
  return (
    <div className="toasts" aria-live="polite">
      {text && <Note tone="good">{text}</Note>}
      <Fault fault={fault} inToast>
        <Button appearance="subtle" icon={<DismissRegular />} aria-label={t('dismiss')} onClick={dismissToast} />
      </Fault>
    </div>
  )
}
