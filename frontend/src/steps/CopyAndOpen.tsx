import { Button } from '@fluentui/react-components'
import { CopyRegular } from '@fluentui/react-icons'
import { call } from '../api/client'
import { copy, toastError } from '../ui/toast'
import { t } from './texts'

export function CopyAndOpen({ prompt }: { prompt: string }) {
  return (
    <Button
      appearance="primary"
      icon={<CopyRegular />}
      onClick={() =>
        copy(prompt)
          .then(() => call('dsh.open', {}))
          .catch(toastError)
      }
    >
      {t('copy_and_open')}
    </Button>
  )
}
