import { Button } from '@fluentui/react-components'
import { ArrowExportRegular, HistoryRegular } from '@fluentui/react-icons'
import { useMemo, useState } from 'react'
import { useAction, useRead } from '../api/hooks'
import type { StoreRun } from '../api/types.gen'
import { JobEntries } from '../atlas/JobEntries'
import { cause } from '../i18n/backend'
import { duration, list, moment, number } from '../i18n/format'
import { Cause } from '../job/Obstacles'
import { priced, spendingFacts } from '../spend/figures'
import { Saving } from '../ui/controls'
import { Empty, Fault, Loaded } from '../ui/feedback'
import { FileList, filesOf } from '../ui/FileList'
import { Facts } from '../ui/layout'
import { LongList } from '../ui/LongList'
import { Modal } from '../ui/Modal'
import { StatePill } from '../ui/state'
import { Chart, driftOf } from './Chart'
import { t } from './texts'

function whatRan(run: StoreRun) {
  if (run.undoes) return t('run.undo')
  if (run.rewrite) return t('run.rewrite')
  if (run.trigger === 'auto') return t('run.auto')
  return t(run.kind === 'check' ? `run.${run.trigger}` : `run.kind.${run.kind}`)
}

export function outcomeOf(run: StoreRun) {
  if (run.problem) return cause(run.problem)
  if (run.kind === 'check') return driftOf(run) > 0 ? t('run.drift', { count: driftOf(run) }) : ''
  // A trial writes entries without putting them in the index.
  const isTrial = !run.written && !!run.drafted
  const done = isTrial ? t('run.tried', { count: run.drafted ?? 0 }) : t('run.written', { count: run.written ?? 0 })
  return run.tokens ? `${done} · ${priced(run.tokens, run.money)}` : done
}

export function History({ slug, runs }: { slug: string; runs: StoreRun[] }) {
  const save = useAction('project.export_evidence', slug)
  const [opened, setOpened] = useState<StoreRun>()
  const newestFirst = useMemo(() => runs.toReversed(), [runs])
  if (runs.length === 0) return <Empty icon={<HistoryRegular />} tone="idle" title={t('runs.none')} />
  return (
    <>
      <Chart runs={runs} />
      <section className="card stack">
        <div className="row">
          <h2 className="grow">{t('runs')}</h2>
          <Button icon={<ArrowExportRegular />} disabledFocusable={save.pending} onClick={() => save.run({ project: slug })}>
            {t('runs.export')}
          </Button>
        </div>
        <Saving of={save} />
        <LongList label={t('runs')} items={newestFirst}>
          {(run) => (
            <button className="list-button" onClick={() => setOpened(run)}>
              <span className="run-time">{moment(run.started_at)}</span>
              <span className="clip">{whatRan(run)}</span>
              <span className="grow clip quiet">{outcomeOf(run)}</span>
              {run.state && <StatePill state={run.state} />}
            </button>
          )}
        </LongList>
      </section>
      {opened && <Run run={opened} onClose={() => setOpened(undefined)} />}
    </>
  )
}

export function Run({ run, onClose }: { run: StoreRun; onClose: () => void }) {
  const count = (value?: number) => value && number(value)
  return (
    <Modal title={`${whatRan(run)} · ${moment(run.started_at)}`} onClose={onClose}>
      {run.refused ? (
        <LongList label={t('run.refused')} items={run.refused} rows={5}>
          {(obstacle) => <Cause of={obstacle} />}
        </LongList>
      ) : (
        <Fault fault={run.problem} tone="drift" />
      )}
      <Facts
        items={[
          [t('run.state'), run.state && <StatePill key="state" state={run.state} />],
          [t('run.duration'), duration(run.duration_ms)],
          [t('chart.entries'), count(run.entries)],
          [t('written'), count(run.written)],
          [t('run.reused'), count(run.reused)],
          [t('run.model'), run.model],
          ...spendingFacts(run),
          [t('run.conversation'), run.conversation],
          [t('run.aoci'), run.aoci_version],
          [t('run.hash'), run.index_hash && <code key="hash">{run.index_hash}</code>],
        ]}
      />
      {run.kind === 'check' && <Evidence run={run} />}
      {run.kind === 'job' && <JobEntries run={run} />}
    </Modal>
  )
}

function Evidence({ run }: { run: StoreRun }) {
  const evidence = useRead('project.evidence', { project: run.project, run_id: run.id })
  return (
    <Loaded reading={evidence}>
      {({ result, findings, drift, tests, aoci }) => (
        <>
          <h3>{t('run.evidence')}</h3>
          <Facts
            items={[
              [t('aoci_said'), result],
              [t('run.findings'), list(findings ?? [])],
              [t('run.program'), aoci.sha256 && <code key="hash">{aoci.sha256}</code>],
            ]}
          />
          <FileList label={t('drift.files')} files={[...filesOf(drift), ...filesOf(tests)]} rows={5} />
        </>
      )}
    </Loaded>
  )
}
