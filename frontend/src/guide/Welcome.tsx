import { Button } from '@fluentui/react-components'
import { AlertRegular, BookOpenRegular, BotRegular, PlugConnectedRegular } from '@fluentui/react-icons'
import { useState } from 'react'
import { useChangeSettings, useRead } from '../api/hooks'
import { useView } from '../api/view'
import { describeHome, GitLine, Homes } from '../machine/tools'
import { ReleaseChecksLine, StartAtLoginLine } from '../settings/lines'
import { Mark } from '../ui/controls'
import { Loaded, Outcome } from '../ui/feedback'
import { Line } from '../ui/layout'
import { t } from './texts'

const promises = [
  ['index', BookOpenRegular],
  ['connect', PlugConnectedRegular],
  ['watch', AlertRegular],
] as const

export function Welcome({ onNext }: { onNext: () => void }) {
  const { settings } = useView()
  const machine = useRead('machine.survey', {}, { everySeconds: 3 })
  const change = useChangeSettings()
  // Proposed on a first visit, and carried out only by Next.
  const [atLogin, setAtLogin] = useState(settings.guide.step === '' || settings.start_at_login)
  const next = async () => {
    const saved = await change.run({ start_at_login: atLogin })
    if (saved) onNext()
  }
  return (
    <>
      <ul className="promises">
        {promises.map(([name, Icon]) => (
          <li key={name} className="card stack tight">
            <span className="medal accent">
              <Icon />
            </span>
            <h2>{t(`promise.${name}`)}</h2>
            <p className="quiet small">{t(`promise.${name}.text`)}</p>
          </li>
        ))}
      </ul>
      <div className="card rows">
        <Loaded reading={machine}>
          {({ git, homes }) => (
            <>
              <GitLine git={git} />
              {homes?.length === 1 ? (
                homes.map((home) => (
                  <Line
                    key={home.path}
                    icon={home.exists ? <Mark ok /> : <BotRegular />}
                    title="DeepSeek Harness (DSH)"
                    text={`${home.path} · ${describeHome(home)}`}
                  />
                ))
              ) : (
                <div>
                  <Line icon={<Mark ok />} title={t('homes')} />
                  <Homes homes={homes ?? []} />
                </div>
              )}
            </>
          )}
        </Loaded>
        <StartAtLoginLine value={atLogin} onChange={setAtLogin} />
        <ReleaseChecksLine />
      </div>
      <Outcome of={change} />
      <div className="row action-bar">
        <Button appearance="primary" onClick={next}>
          {t('next')}
        </Button>
      </div>
    </>
  )
}
