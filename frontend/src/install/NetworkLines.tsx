import { ArrowRoutingRegular, ServerRegular } from '@fluentui/react-icons'
import { useView } from '../api/view'
import { TextSetting } from '../settings/fields'
import { t } from './texts'

export function NetworkLines() {
  const { settings, lack_password } = useView()
  const { network } = settings
  return (
    <>
      <TextSetting
        icon={<ArrowRoutingRegular />}
        title={t('proxy')}
        text={t(lack_password?.includes('proxy') ? 'no_password' : 'proxy.text')}
        placeholder="http://127.0.0.1:7890"
        value={network.proxy}
        patch={(proxy) => ({ network: { proxy } })}
      />
      <TextSetting
        icon={<ServerRegular />}
        title={t('mirror')}
        text={t(lack_password?.includes('mirror') ? 'no_password' : 'mirror.text')}
        placeholder="https://"
        value={network.mirror}
        patch={(mirror) => ({ network: { mirror } })}
      />
    </>
  )
}
