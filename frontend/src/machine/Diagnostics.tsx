import { Button, Link } from '@fluentui/react-components'
import { ArrowSyncRegular, FolderZipRegular } from '@fluentui/react-icons'
import { useAction, useRead } from '../api/hooks'
import type { EngineDiagnosis } from '../api/types.gen'
import { useView } from '../api/view'
import { say, shared } from '../i18n/backend'
import { list } from '../i18n/format'
import { projectPage } from '../shell/route'
import { openedStep } from '../steps/opened'
import { Mark, Saving } from '../ui/controls'
import { Loaded, Note } from '../ui/feedback'
import { Line, Section, Title } from '../ui/layout'
import { groupBy } from './groupBy'
import { t } from './texts'
import { BridgeLines, describeHome, GitLine, ToolLine } from './tools'

export default function Diagnostics() {
  const diagnosis = useRead('machine.diagnose', {})
  const bundle = useAction('machine.support_bundle')
  return (
    <>
      <Title title={t('diagnostics')} text={`AOCI Tray ${useView().version}`}>
        <Button icon={<ArrowSyncRegular />} disabledFocusable={diagnosis.fetching} onClick={diagnosis.retry}>
          {t('again')}
        </Button>
      </Title>
      <Loaded reading={diagnosis}>{(found) => <Findings {...found} />}</Loaded>
      <Section title={t('support')}>
        <Line icon={<FolderZipRegular />} title={t('bundle')} text={t('bundle.text')}>
          <Button disabledFocusable={bundle.pending} onClick={() => bundle.run({})}>
            {t('bundle.save')}
          </Button>
        </Line>
        <div className="optional">
          <Saving of={bundle} />
        </div>
        {diagnosis.data && <Line title={t('data_dir')} text={diagnosis.data.data_dir} />}
      </Section>
    </>
  )
}

function Findings({ ok, git, aoci, homes, bridge, projects }: EngineDiagnosis) {
  const causes = (projects ?? []).flatMap(({ slug, name, connections: own, results_too_large }) => {
    const said = new Set((own ?? []).filter((connection) => !connection.ok).map(({ summary }) => say(summary)))
    if (results_too_large) said.add(shared('result_size.too_high'))
    return [...said].map((text) => ({ slug, name, text }))
  })
  // One fault in DSH's settings can stand in the way of every project, and is told once.
  const troubles = groupBy(causes, ({ text }) => text)
  const connections = (projects ?? []).flatMap((project) => project.connections ?? [])
  const stopped = new Set(connections.filter(({ state }) => state === 'unreadable' || state === 'invalid').map(({ home }) => home))
  const sound = (projects?.length ?? 0) - new Set(causes.map(({ slug }) => slug)).size
  return (
    <>
      <Note tone={ok ? 'good' : 'drift'}>{t(ok ? 'all_well' : 'not_well')}</Note>
      <Section title={t('programs')}>
        <GitLine git={git} />
        <ToolLine name="aoci" tool={aoci}>
          <Button onClick={() => openedStep.set({ slug: '', step: 'repair_aoci' })}>{shared('action.repair_aoci')}</Button>
        </ToolLine>
        {homes
          ?.filter((home) => home.chosen)
          .map((home) => (
            <Line
              key={home.path}
              icon={<Mark ok={home.exists && !stopped.has(home.path)} />}
              title={`DSH · ${home.path}`}
              text={describeHome(home)}
            />
          ))}
      </Section>
      {!!projects?.length && (
        <Section title={t('connections')}>
          {troubles.map((alike) => (
            <Line key={alike[0].text} icon={<Mark ok={false} />} title={alike[0].text} text={list(alike.map(({ name }) => name))}>
              <Link href={`#${projectPage(alike[0].slug, 'connection')}`}>{t('mend')}</Link>
            </Line>
          ))}
          {sound > 0 && <Line icon={<Mark ok />} title={t('sound', { count: sound })} />}
        </Section>
      )}
      <Section title={t('bridge')}>
        <BridgeLines report={bridge} />
      </Section>
    </>
  )
}
