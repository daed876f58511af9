import { Button } from '@fluentui/react-components'
import {
  AlertSnoozeRegular,
  ArrowSplitRegular,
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
import { OtherAgents } from '../agents/OtherAgents'
import { useChangeSettings, useRead } from '../api/hooks'
import { useView } from '../api/view'
import { moment } from '../i18n/format'
import { NetworkLines } from '../install/NetworkLines'
import { BridgeLines, Homes } from '../machine/tools'
import { JobSettings } from '../spend/JobSettings'
import { LineFault, LineOutcome, Loaded } from '../ui/feedback'
import { Line, Section, Title } from '../ui/layout'
import { NumberSetting, SelectSetting, SwitchSetting } from './fields'
import { LanguageSelect, ReleaseChecksLine, StartAtLoginLine, TestNotificationLine } from './lines'
import { endSnooze, isSnoozed, snoozeFor } from './snooze'
import { t } from './texts'
import { AociVersions, OwnUpdate } from './Versions'

export default function Settings() {
  return (
    <>
      <Title title={t('title')} />
      <General />
      <Notifications />
      <AociVersions />
      <Dsh />
      <OtherAgents />
      <JobSettings />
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
      <SelectSetting
        icon={<DarkThemeRegular />}
        title={t('theme')}
        options={{ '': t('theme.system'), light: t('theme.light'), dark: t('theme.dark') }}
        value={theme}
        patch={(next) => ({ theme: next })}
      />
      <StartAtLoginLine value={atLogin.data?.on ?? false} onChange={(start_at_login) => change.run({ start_at_login })} />
      <LineOutcome of={change} />
      <LineFault of={atLogin} />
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
      <NumberSetting
        icon={<DocumentAddRegular />}
        title={t('added')}
        text={t('added.text')}
        value={monitor.added_or_removed}
        patch={(added_or_removed) => ({ monitor: { added_or_removed } })}
      />
      <NumberSetting
        icon={<DocumentEditRegular />}
        title={t('changed')}
        value={monitor.changed}
        patch={(changed) => ({ monitor: { changed } })}
      />
      <NumberSetting
        icon={<ClockRegular />}
        title={t('quiet')}
        text={t('quiet.text')}
        value={monitor.quiet_minutes}
        patch={(quiet_minutes) => ({ monitor: { quiet_minutes } })}
      />
      <Line
        icon={<AlertSnoozeRegular />}
        title={t('snooze')}
        text={snoozed ? t('snooze.until', { time: moment(monitor.snoozed_until!) }) : t('snooze.text')}
      >
        {snoozed && <Button onClick={() => save(endSnooze)}>{t('snooze.end')}</Button>}
        <Button onClick={() => save(snoozeFor(1))}>{t('snooze.hour')}</Button>
        <Button onClick={() => save(snoozeFor(24))}>{t('snooze.day')}</Button>
      </Line>
      <LineOutcome of={change} />
      <SwitchSetting
        icon={<PauseRegular />}
        title={t('pause')}
        text={t('pause.text')}
        value={monitor.paused}
        patch={(paused) => ({ monitor: { paused } })}
      />
      <TestNotificationLine />
    </Section>
  )
}

function Dsh() {
  const { dsh, jobs } = useView().settings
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
      <NumberSetting
        icon={<TimerRegular />}
        title={t('timeout')}
        text={t('timeout.text')}
        value={dsh.tool_timeout_seconds}
        patch={(tool_timeout_seconds) => ({ dsh: { tool_timeout_seconds } })}
      />
      <NumberSetting
        icon={<ArrowSplitRegular />}
        title={t('at_once')}
        text={t('at_once.text')}
        value={jobs.requests_at_once}
        patch={(requests_at_once) => ({ jobs: { requests_at_once } })}
      />
      <div className="stack">
        <SwitchSetting
          icon={<PuzzlePieceRegular />}
          title={t('bridge')}
          text={t('bridge.text')}
          value={dsh.bridge}
          patch={(on) => ({ dsh: { bridge: on } })}
        />
        {dsh.bridge && (
          <div className="stack indented">
            <Loaded reading={bridge}>{(report) => <BridgeLines report={report} />}</Loaded>
          </div>
        )}
      </div>
      {dsh.bridge && (
        <NumberSetting
          icon={<DocumentEditRegular />}
          title={t('tell_changes')}
          text={t('tell_changes.text')}
          value={dsh.tell_changes_over}
          patch={(tell_changes_over) => ({ dsh: { tell_changes_over } })}
        />
      )}
      {dsh.bridge && (dsh.bridge_untested || bridge.data?.parts?.some((part) => part.switchable)) && (
        <SwitchSetting
          icon={<BeakerRegular />}
          title={t('untested')}
          text={t('untested.text')}
          value={dsh.bridge_untested}
          patch={(bridge_untested) => ({ dsh: { bridge_untested } })}
        />
      )}
    </Section>
  )
}
