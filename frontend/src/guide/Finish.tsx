import { Button } from '@fluentui/react-components'
import { ChevronUpRegular, CopyRegular, SparkleRegular, Speaker2Regular, Wifi1Regular } from '@fluentui/react-icons'
import { call } from '../api/client'
import { useView } from '../api/view'
import { shared } from '../i18n/backend'
import { TestNotificationLine } from '../settings/lines'
import { NextStep } from '../steps/NextStep'
import { Line } from '../ui/layout'
import { summaryOf } from '../ui/state'
import { copy, toastError } from '../ui/toast'
import { t } from './texts'

export function Finish() {
  const { os, projects } = useView()
  const unbuilt = projects?.find((project) => project.next === 'build_index')
  const copyPrompt = (project: string) => call('project.detail', { project }).then(({ prompt }) => copy(prompt), toastError)
  return (
    <>
      <div className="card row where">
        <div className="taskbar" aria-hidden>
          <div className="flyout">
            <i />
            <img src="/icon.svg" width={32} height={32} alt="" />
            <i />
          </div>
          <div className="bar">
            <ChevronUpRegular />
            <Wifi1Regular />
            <Speaker2Regular />
            <span>9:41</span>
          </div>
        </div>
        <div className="stack tight grow">
          <h2>{t('icon')}</h2>
          <p className="quiet">{t(os === 'windows' ? 'icon.windows' : 'icon.other')}</p>
        </div>
      </div>
      <div className="card rows">
        <TestNotificationLine />
        {unbuilt && (
          <Line
            icon={<SparkleRegular />}
            title={t('build', { name: unbuilt.name })}
            text={unbuilt.job ? summaryOf(unbuilt) : t('build.text')}
          >
            <Button icon={<CopyRegular />} onClick={() => copyPrompt(unbuilt.slug)}>
              {shared('action.copy_prompt')}
            </Button>
            <NextStep project={unbuilt} />
          </Line>
        )}
      </div>
    </>
  )
}
