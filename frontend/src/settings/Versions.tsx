import { Button, Link } from '@fluentui/react-components'
import { ArrowUndoRegular, ArrowUpRegular, InfoRegular, SearchRegular } from '@fluentui/react-icons'
import { useState } from 'react'
import { useAction, useRead } from '../api/hooks'
import type { FaultError, Release } from '../api/types.gen'
import { useView } from '../api/view'
import { advice, cause, shared } from '../i18n/backend'
import { moment } from '../i18n/format'
import { describeInstalled, Installer } from '../install/Installer'
import { openedStep } from '../steps/opened'
import { Mark } from '../ui/controls'
import { Activity, LineActivity, LineFault, LineOutcome, Note } from '../ui/feedback'
import { Line, More, Section } from '../ui/layout'
import { Modal } from '../ui/Modal'
import { t } from './texts'

const releasesOffered = 3

function lastLook({ looked_at, look_problem }: { looked_at?: string; look_problem?: FaultError }) {
  if (look_problem) return `${cause(look_problem)} ${advice(look_problem)}`
  return looked_at ? t('looked', { time: moment(looked_at) }) : t('never_looked')
}

export function AociVersions() {
  const { release } = useView()
  const look = useAction('aoci.look')
  const rollback = useAction('aoci.rollback')
  const install = useAction('aoci.install')
  const [upgrade, setUpgrade] = useState<Release>()
  const { installed, problem, previous, newer } = release
  // The pinned version is the one that we recommend, however many have come out since.
  const offers = newer?.filter(({ version }, place) => place < releasesOffered || version === release.pinned)
  const dialog = openedStep.useValue() ?? upgrade // It shows the installation itself.
  const standing = installed ? describeInstalled(installed) : t('not_installed')
  return (
    <Section title="aoci">
      <Line
        icon={<Mark ok={!!installed && !problem} />}
        title={problem ? cause(problem) : standing}
        text={installed?.path}
      >
        <Button
          appearance={installed && !problem ? undefined : 'primary'}
          onClick={() => openedStep.set({ slug: '', step: 'repair_aoci' })}
        >
          {installed ? shared('action.repair_aoci') : t('install')}
        </Button>
      </Line>
      {install.pending && !dialog && <LineActivity of={install} />}
      {offers?.map((offered) => (
        <Line
          key={offered.version}
          icon={<ArrowUpRegular />}
          title={t('newer', { name: 'aoci', version: offered.version })}
          text={offered.untested && shared('release.untested')}
        >
          <Button onClick={() => setUpgrade(offered)}>{t('see_notes')}</Button>
        </Line>
      ))}
      {previous && (
        <Line icon={<ArrowUndoRegular />} title={t('previous', { version: previous })}>
          <Button disabledFocusable={rollback.pending} onClick={() => rollback.run({})}>
            {t('rollback')}
          </Button>
        </Line>
      )}
      <LineActivity of={rollback} />
      <Line
        icon={<SearchRegular />}
        title={t(release.looked_at && !release.look_problem && !newer?.length ? 'newest' : 'look')}
        text={lastLook(release)}
      >
        <Button disabledFocusable={look.pending} onClick={() => look.run({})}>
          {t('look_now')}
        </Button>
      </Line>
      {look.pending && <LineActivity of={look} />}
      {upgrade && (
        <Modal title={t('upgrade', { version: upgrade.version })} onClose={() => setUpgrade(undefined)}>
          <Note tone="drift">
            <p>{shared('release.team_warning')}</p>
            {upgrade.untested && <p>{shared('release.untested')}</p>}
          </Note>
          {upgrade.notes && (
            <More title={t('notes')} open>
              <pre>{upgrade.notes}</pre>
            </More>
          )}
          <Link href={upgrade.page} target="_blank">
            {t('release_page')}
          </Link>
          <Installer version={upgrade.version} />
        </Modal>
      )}
    </Section>
  )
}

export function OwnUpdate() {
  const { version } = useView()
  const statusRead = useRead('update.status', {})
  const status = statusRead.data
  const look = useAction('update.look')
  const apply = useAction('update.apply')
  const restart = useAction('update.restart')
  return (
    <Section title={t('about')}>
      <Line icon={<InfoRegular />} title={`AOCI Tray ${version}`} text={status?.enabled ? lastLook(status) : t('about.text')}>
        {status?.enabled && (
          <Button disabledFocusable={look.pending} onClick={() => look.run({})}>
            {t('look_now')}
          </Button>
        )}
      </Line>
      {look.pending && <LineActivity of={look} />}
      {status?.installed ? (
        <Line icon={<Mark ok />} title={t('updated', { version: status.installed })} text={t('updated.text')}>
          <Button appearance="primary" onClick={() => restart.run({})}>
            {t('restart')}
          </Button>
        </Line>
      ) : (
        status?.available && (
          <div className="stack">
            <Line icon={<ArrowUpRegular />} title={t('newer', { name: 'AOCI Tray', version: status.available })}>
              <Button
                appearance="primary"
                disabledFocusable={apply.pending}
                onClick={() => apply.run({ version: status.available })}
              >
                {t('update')}
              </Button>
            </Line>
            {status.notes && <pre>{status.notes}</pre>}
            <Activity of={apply} />
          </div>
        )
      )}
      <LineOutcome of={restart} />
      <LineFault of={statusRead} />
    </Section>
  )
}
