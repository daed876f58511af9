import { Button, Select } from '@fluentui/react-components'
import { AlertRegular, CloudSyncRegular, PowerRegular } from '@fluentui/react-icons'
import { perform, useAction } from '../api/hooks'
import { useView } from '../api/view'
import { SwitchLine } from '../ui/controls'
import { LineOutcome } from '../ui/feedback'
import { Line } from '../ui/layout'
import { SwitchSetting } from './fields'
import { t } from './texts'

// The settings that the guide shows too.

export function LanguageSelect() {
  return (
    <Select
      aria-label={t('language')}
      value={useView().settings.language}
      onChange={(_, data) => perform('settings.change', { language: data.value })}
    >
      <option value="">{t('language.system')}</option>
      <option value="en" lang="en">
        English
      </option>
      <option value="zh" lang="zh-CN">
        简体中文
      </option>
    </Select>
  )
}

export function StartAtLoginLine(props: { value: boolean; onChange: (on: boolean) => unknown }) {
  return <SwitchLine icon={<PowerRegular />} title={t('login')} text={t('login.text')} {...props} />
}

export function ReleaseChecksLine() {
  return (
    <SwitchSetting
      icon={<CloudSyncRegular />}
      title={t('releases')}
      text={t('releases.text')}
      value={useView().settings.network.check_releases}
      patch={(check_releases) => ({ network: { check_releases } })}
    />
  )
}

export function TestNotificationLine() {
  const test = useAction('app.test_notification')
  return (
    <>
      <Line icon={<AlertRegular />} title={t('test')} text={t(test.result ? 'test.sent' : 'test.text')}>
        <Button onClick={() => test.run({})}>{t('test.send')}</Button>
      </Line>
      <LineOutcome of={test} />
    </>
  )
}
