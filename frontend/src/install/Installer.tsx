import { Button, Link } from '@fluentui/react-components'
import { ArrowDownloadRegular } from '@fluentui/react-icons'
import { useState } from 'react'
import { useAction } from '../api/hooks'
import type { ReleaseInstalled, ReleaseOptions } from '../api/types.gen'
import { useView } from '../api/view'
import { shared } from '../i18n/backend'
import { dotted, list } from '../i18n/format'
import { Activity, Fault, Note } from '../ui/feedback'
import { Facts, Line, More } from '../ui/layout'
import { Elsewhere } from './Elsewhere'
import { NetworkLines } from './NetworkLines'
import { t } from './texts'

export const describeInstalled = ({ version, vouch, failed_step }: ReleaseInstalled) =>
  dotted([`aoci ${version}`, shared(`vouch.${vouch}`), failed_step && t('failed_step', { step: failed_step })])

/** Installs, repairs or upgrades aoci. Each question that comes up is answered by asking again with more options. */
export function Installer({ version, repair }: { version?: string; repair?: boolean }) {
  const { release, projects, settings } = useView()
  const install = useAction('aoci.install')
  const [asked, setAsked] = useState<ReleaseOptions>({ version })
  const run = (options: ReleaseOptions) => {
    setAsked(options)
    return install.run(options)
  }
  const answer = (label: string, options: ReleaseOptions) => (
    <Button onClick={() => run({ ...asked, ...options })}>{label}</Button>
  )
  const { installed, problem } = release
  const { fault, result } = install

  if (installed && !problem && !install.pending && (result || (!version && !repair))) {
    const worsened = result?.worsened?.map((slug) => projects?.find((project) => project.slug === slug)?.name ?? slug) ?? []
    return (
      <>
        <Note tone="good">
          <p>
            <strong>{t('ready')}</strong>
          </p>
          <p>{describeInstalled(installed)}</p>
          <p className="quiet small">{installed.path}</p>
        </Note>
        {worsened.length > 0 && <Note tone="drift">{t('worsened', { projects: list(worsened) })}</Note>}
        <Activity of={install} />
      </>
    )
  }

  const offered = release.newer?.find((newer) => newer.version === version)
  const replaced = problem?.code === 'aoci_replaced'
  const unreachable = /^(download|proxy)_/.test(fault?.code ?? '')
  const foreign = fault?.code === 'aoci_foreign' ? fault.args?.path : undefined
  return (
    <>
      <Fault fault={problem} tone="drift">
        {replaced && <Button onClick={() => run({ trust_changed: true })}>{t('trust_changed')}</Button>}
      </Fault>
      <div className="card stack">
        <Facts
          items={[
            [t('version'), version ?? (installed ? undefined : release.pinned)],
            [t('source'), settings.network.mirror || new URL(release.links.archive).host],
            [t('folder'), release.folder],
            [
              t('licence'),
              <Link key="licence" inline href={release.licence_url} target="_blank">
                {t('licence.read', { licence: release.licence })}
              </Link>,
            ],
          ]}
        />
        <p className="quiet small">{t('consent')}</p>
        <div>
          <Button
            appearance="primary"
            icon={<ArrowDownloadRegular />}
            disabledFocusable={install.pending}
            onClick={() => run({ version, replace_foreign: replaced })}
          >
            {t('install')}
          </Button>
        </div>
        <Activity of={install}>
          {fault?.code === 'aoci_trial_failed' && answer(t('anyway'), { anyway: true })}
          {fault?.code === 'aoci_folder_refused' && answer(t('per_user'), { per_user: true })}
          {foreign && <Button onClick={() => run({ use: foreign })}>{t('use')}</Button>}
          {foreign && answer(t('replace'), { replace_foreign: true })}
        </Activity>
      </div>
      {!version && !!release.found?.length && (
        <div className="card rows">
          {release.found.map((path) => (
            <Line key={path} title={t('found', { path })} text={t('found.text')}>
              <Button disabledFocusable={install.pending} onClick={() => run({ use: path })}>
                {t('use')}
              </Button>
            </Line>
          ))}
        </div>
      )}
      <More title={t('blocked')} open={unreachable}>
        <Elsewhere
          links={offered?.links ?? release.links}
          busy={install.pending}
          onReady={(files) => run({ version, replace_foreign: replaced, ...files })}
        />
        <div className="card rows">
          <NetworkLines />
        </div>
      </More>
    </>
  )
}
