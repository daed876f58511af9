import { Button } from '@fluentui/react-components'
import { useState } from 'react'
import { useAction, useRead, type Action } from '../api/hooks'
import type { ConnectionRef, DiagnoseConnection } from '../api/types.gen'
import { advice, say } from '../i18n/backend'
import { dotted, list, moment } from '../i18n/format'
import { groupBy } from '../machine/groupBy'
import { openedStep } from '../steps/opened'
import { Mark } from '../ui/controls'
import { Diff } from '../ui/Diff'
import { Activity, Loaded, Outcome } from '../ui/feedback'
import { Line, More } from '../ui/layout'
import { Confirm } from '../ui/Modal'
import { t } from './texts'

/** One line for each thing that there is to say. Profiles of which the same holds share it. */
export function ConnectionLines({ slug, connections }: { slug: string; connections: DiagnoseConnection[] }) {
  const groups = groupBy(connections, ({ home, file, summary, last_call }) => JSON.stringify([home, file, summary, last_call]))
  return groups.map((alike) => (
    <ConnectionLine
      key={`${alike[0].home} ${alike[0].profile}`}
      slug={slug}
      connection={alike[0]}
      profiles={alike.map(({ profile }) => profile).filter(Boolean)}
    />
  ))
}

function ConnectionLine({ slug, connection, profiles }: { slug: string; connection: DiagnoseConnection; profiles: string[] }) {
  const { home, profile, ok, summary, file, last_call, remedy, remedy_label, problem } = connection
  const which = { project: slug, home, profile }
  const repair = useAction('dsh.repair', JSON.stringify(which))
  const show = useAction('dsh.show_file')
  const [restoring, setRestoring] = useState(false)
  const mend = () => {
    if (remedy === 'install_aoci') return openedStep.set({ slug, step: 'repair_aoci' })
    if (remedy === 'restore') return setRestoring(true)
    return (remedy === 'open_file' ? show : repair).run(which)
  }
  const place = (remedy && file) || home
  const needsThePerson = !remedy || remedy === 'open_file'
  const details = [
    problem && needsThePerson && advice(problem),
    profiles.length > 0 && t('profile', { count: profiles.length, profiles: list(profiles) }),
    !problem && place, // A problem names its own file.
    last_call && t('last_call', { time: moment(last_call) }),
  ]
  return (
    <div className="stack">
      <Line icon={<Mark ok={ok} />} title={say(summary)} text={dotted(details)}>
        {remedy_label && (
          <Button disabledFocusable={repair.pending} onClick={mend}>
            {say(remedy_label)}
          </Button>
        )}
      </Line>
      {problem?.detail && (
        <More title={t('connection.details')}>
          <pre>{problem.detail}</pre>
        </More>
      )}
      {restoring ? <Restore which={which} repair={repair} onClose={() => setRestoring(false)} /> : <Activity of={repair} />}
      <Outcome of={show} />
    </div>
  )
}

function Restore({ which, repair, onClose }: { which: ConnectionRef; repair: Action<'dsh.repair'>; onClose: () => void }) {
  const copy = useRead('dsh.last_good', which, { costly: true })
  const show = useAction('dsh.show_file')
  return (
    <Confirm
      title={t('good_copy.title')}
      label={t('good_copy.confirm')}
      action={repair}
      onClose={onClose}
      onConfirm={copy.data && (() => repair.run(which))}
      actions={<Button onClick={() => show.run(which)}>{say({ key: 'dsh.remedy.open_file' })}</Button>}
    >
      <Loaded reading={copy}>
        {({ diff, copied_at }) => (
          <>
            <p>{t('good_copy.text', { time: moment(copied_at) })}</p>
            <Diff diff={diff.slice(diff.indexOf('\n@@') + 1)} />
          </>
        )}
      </Loaded>
      <Outcome of={show} />
    </Confirm>
  )
}
