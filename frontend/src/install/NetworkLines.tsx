import { ArrowRoutingRegular, ServerRegular } from '@fluentui/react-icons'
import { useChangeSettings } from '../api/hooks'
import { useView } from '../api/view'
import { translator } from '../i18n/translate'
import { TextLine } from '../ui/controls'
import { LineOutcome } from '../ui/feedback'
import texts from './texts.json'

const t = translator(texts)

export function NetworkLines() {
  const { network } = useView().settings
  const change = useChangeSettings()
  return (
    <>
      <TextLine
        icon={<ArrowRoutingRegular />}
        title={t('proxy')}
        text={t('proxy.text')}
        placeholder="http://127.0.0.1:7890"
        value={network.proxy}
        onChange={(proxy) => change.run({ network: { proxy } })}
      />
      <TextLine
        icon={<ServerRegular />}
        title={t('mirror')}
        text={t('mirror.text')}
        placeholder="https://"
        value={network.mirror}
        onChange={(mirror) => change.run({ network: { mirror } })}
      />
      <LineOutcome of={change} />
    </>
  )
}
