import { Button } from '@fluentui/react-components'
import {
  AlertSnoozeRegular,
  BeakerRegular,
  ClockRegular,
  DarkThemeRegular,
  DocumentAddRegular,
  DocumentEditRegular,
  FolderRegular,
  LocalLanguageRegular,
  PauseRegular,
  PuzzlePieceRegular,
  TimerRegular,
} from '@fluentui/react-icons'
import { useChangeSettings, useRead } from '../api/hooks'
import { useView } from '../api/view'
import { moment } from '../i18n/format'
import { translator } from '../i18n/translate'
import { NetworkLines } from '../install/NetworkLines'
import { BridgeLines, Homes } from '../machine/tools'
import { NumberLine, SelectLine, SwitchLine } from '../ui/controls'
import { LineOutcome, Loaded } from '../ui/feedback'
import { Line, Section, Title } from '../ui/layout'
import { LanguageSelect, ReleaseChecksLine, StartAtLoginLine, TestNotificationLine } from './lines'
import { endSnooze, isSnoozed, snoozeFor } from './snooze'
import texts from './texts.json'
import { AociVersions, OwnUpdate } from './Versions'

const t = translator(texts)

export default function Settings() {
  return (
    <>
      <Title title={t('title')} />
      <General />
      <Notifications />
      <AociVersions />
      <Dsh />
      <Section title={t('network')}>
        <ReleaseChecksLine />
        <NetworkLines />
      </Section>
      <OwnUpdate />
    </>
  )
}

function General() {
  const { theme } = useView().settings
  const change = useChangeSettings()
  const atLogin = useRead('settings.starts_at_login', {})
  return (
    <Section title={t('general')}>
      <Line icon={<LocalLanguageRegular />} title={t('language')}>
        <LanguageSelect />
      </Line>
      <SelectLine
        icon={<DarkThemeRegular />}
        title={t('theme')}
        options={{ '': t('theme.system'), light: t('theme.light'), dark: t('theme.dark') }}
        value={theme}
        onChange={(next) => change.run({ theme: next })}
      />
      <StartAtLoginLine value={atLogin.data?.on ?? false} onChange={(start_at_login) => change.run({ start_at_login })} />
      <LineOutcome of={change} />
    </Section>
  )
}

function Notifications() {
  const { monitor } = useView().settings
  const change = useChangeSettings()
  const save = (part: Partial<typeof monitor>) => change.run({ monitor: part })
  const snoozed = isSnoozed(monitor)
  return (
    <Section title={t('notifications')}>
      <NumberLine
        icon={<DocumentAddRegular />}
        title={t('added')}
        text={t('added.text')}
        value={monitor.added_or_removed}
        onChange={(added_or_removed) => save({ added_or_removed })}
      />
      <NumberLine
        icon={<DocumentEditRegular />}
        title={t('changed')}
        value={monitor.changed}
        onChange={(changed) => save({ changed })}
      />
      <NumberLine
        icon={<ClockRegular />}
        title={t('quiet')}
        text={t('quiet.text')}
        value={monitor.quiet_minutes}
        onChange={(quiet_minutes) => save({ quiet_minutes })}
      />
      <LineOutcome of={change} />
      <Line
        icon={<AlertSnoozeRegular />}
        title={t('snooze')}
        text={snoozed ? t('snooze.until', { time: moment(monitor.snoozed_until!) }) : t('snooze.text')}
      >
        {snoozed && <Button onClick={() => save(endSnooze)}>{t('snooze.end')}</Button>}
        <Button onClick={() => save(snoozeFor(1))}>{t('snooze.hour')}</Button>
        <Button onClick={() => save(snoozeFor(24))}>{t('snooze.day')}</Button>
      </Line>
      <SwitchLine
        icon={<PauseRegular />}
        title={t('pause')}
        text={t('pause.text')}
        value={monitor.paused}
        onChange={(paused) => save({ paused })}
      />
      <TestNotificationLine />
    </Section>
  )
}

function Dsh() {
  const { dsh } = useView().settings
  const change = useChangeSettings()
  const save = (part: Partial<typeof dsh>) => change.run({ dsh: part })
  const machine = useRead('machine.survey', {})
  const bridge = useRead('dsh.bridge', {}, { everySeconds: 10 })
  return (
    <Section title="DSH">
      <div className="stack tight">
        <Line icon={<FolderRegular />} title={t('homes')} text={t('homes.text')} />
        <div className="indented">
          <Loaded reading={machine}>{({ homes }) => <Homes homes={homes ?? []} canAdd />}</Loaded>
        </div>
      </div>
      <NumberLine
        icon={<TimerRegular />}
        title={t('timeout')}
        text={t('timeout.text')}
        value={dsh.tool_timeout_seconds}
        onChange={(tool_timeout_seconds) => save({ tool_timeout_seconds })}
      />
      <LineOutcome of={change} />
      <div className="stack">
        <SwitchLine
          icon={<PuzzlePieceRegular />}
          title={t('bridge')}
          text={t('bridge.text')}
          value={dsh.bridge}
          onChange={(on) => save({ bridge: on })}
        />
        {dsh.bridge && (
          <div className="stack indented">
            <Loaded reading={bridge}>{(report) => <BridgeLines report={report} />}</Loaded>
          </div>
        )}
      </div>
      {dsh.bridge && (dsh.bridge_untested || bridge.data?.parts?.some((part) => part.switchable)) && (
        <SwitchLine
          icon={<BeakerRegular />}
          title={t('untested')}
          text={t('untested.text')}
          value={dsh.bridge_untested}
          onChange={(bridge_untested) => save({ bridge_untested })}
        />
      )}
    </Section>
  )
}
