import { Button } from '@fluentui/react-components'
import { useAction } from '../api/hooks'
import { live, useView } from '../api/view'
import { say } from '../i18n/backend'
import { Fault, Note } from '../ui/feedback'
import { LeftTasks } from './LeftTasks'
import { t } from './texts'

/** What must be seen on any screen. */
export function Banners() {
  const { problem, notices } = useView()
  const lost = live.usePart((state) => state.fault)
  const dismiss = useAction('notice.dismiss')
  return (
    <>
      <Fault fault={lost ?? problem ?? dismiss.fault} />
      <LeftTasks />
      {notices?.map(({ id, message }) => (
        <Note key={id} actions={<Button onClick={() => dismiss.run({ id })}>{t('dismiss')}</Button>}>
          {say(message)}
        </Note>
      ))}
    </>
  )
}
