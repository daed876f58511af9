import { Button } from '@fluentui/react-components'
import { CopyRegular } from '@fluentui/react-icons'
import { perform } from '../api/hooks'
import { copy } from '../ui/toast'
import { t } from './texts'

export function CopyAndOpen({ prompt }: { prompt: string }) {
  const copyAndOpen = async () => {
    // Otherwise the person would paste whatever else is on the clipboard.
    if (await copy(prompt)) await perform('dsh.open', {})
  }
  return (
    <Button appearance="primary" icon={<CopyRegular />} onClick={copyAndOpen}>
      {t('copy_and_open')}
    </Button>
  )
}
