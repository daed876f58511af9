import { PowerRegular } from '@fluentui/react-icons'
import { translator } from '../i18n/translate'
import { Title } from '../ui/layout'
import texts from './texts.json'

const t = translator(texts)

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
