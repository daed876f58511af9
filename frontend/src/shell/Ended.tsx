import { PowerRegular } from '@fluentui/react-icons'
import { Title } from '../ui/layout'
import { t } from './texts'

/** Stands in for every screen once the resident is gone. The next one has a new address, so waiting cannot help. */
export function Ended() {
  return (
    <main className="waiting">
      <div className="stack empty">
        <span className="medal idle">
          <PowerRegular />
        </span>
        <Title title={t('ended')} text={t('ended.text')} />
      </div>
    </main>
  )
}
