import { Button, Link } from '@fluentui/react-components'
import { ArrowSyncRegular, FolderZipRegular } from '@fluentui/react-icons'
import { useAction, useRead } from '../api/hooks'
import type { EngineDiagnosis } from '../api/types.gen'
import { useView } from '../api/view'
import { say, shared } from '../i18n/backend'
import { translator } from '../i18n/translate'
import { projectPage } from '../shell/route'
import { openedStep } from '../steps/opened'
import { Mark, Saving } from '../ui/controls'
import { Loaded, Note } from '../ui/feedback'
import { Line, Section, Title } from '../ui/layout'
import texts from './texts.json'
import { BridgeLines, describeHome, GitLine, ToolLine } from './tools'

const t = translator(texts)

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
  const troubles = (projects ?? []).flatMap(({ slug, name, connections, results_too_large }) => {
    const causes = new Set((connections ?? []).filter((connection) => !connection.ok).map(({ summary }) => say(summary)))
    if (results_too_large) causes.add(shared('result_size.too_high'))
    return causes.size > 0 ? [{ slug, name, text: [...causes].join(' ') }] : []
  })
  const sound = (projects?.length ?? 0) - troubles.length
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
            <Line key={home.path} icon={<Mark ok={home.exists} />} title={`DSH · ${home.path}`} text={describeHome(home)} />
          ))}
      </Section>
      {!!projects?.length && (
        <Section title={t('connections')}>
          {troubles.map(({ slug, name, text }) => (
            <Line key={slug} icon={<Mark ok={false} />} title={name} text={text}>
              <Link href={`#${projectPage(slug, 'connection')}`}>{t('mend')}</Link>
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
