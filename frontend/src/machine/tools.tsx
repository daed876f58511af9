import { Checkbox, Link } from '@fluentui/react-components'
import type { ReactNode } from 'react'
import { useChangeSettings } from '../api/hooks'
import type { BridgeReport, DiscoverHome, EngineTool } from '../api/types.gen'
import { advice, cause, say, shared } from '../i18n/backend'
import { list } from '../i18n/format'
import { FolderPicker, Mark, toggled } from '../ui/controls'
import { Outcome } from '../ui/feedback'
import { Line } from '../ui/layout'
import { groupBy } from './groupBy'
import { t } from './texts'

export const gitDownload = 'https://git-scm.com/downloads'

export function ToolLine({
  name,
  tool: { path, version, problem },
  children,
}: {
  name: string
  tool: EngineTool
  children?: ReactNode
}) {
  return (
    <Line
      icon={<Mark ok={!problem} />}
      title={problem ? cause(problem) : `${name} ${version}`}
      text={problem ? advice(problem) : path}
    >
      {problem && children}
    </Line>
  )
}

export function GitLine({ git }: { git: EngineTool }) {
  return (
    <ToolLine name="Git" tool={git}>
      <Link href={gitDownload} target="_blank">
        {shared('action.get_git')}
      </Link>
    </ToolLine>
  )
}

export function describeHome({ exists, profiles }: DiscoverHome) {
  if (!exists) return t('home.absent')
  return profiles?.length ? t('home.profiles', { profiles: list(profiles) }) : t('home.no_profiles')
}

/** The DSH folders on this computer. Only the ticked ones are written to, and one always is. */
export function Homes({ homes, canAdd }: { homes: DiscoverHome[]; canAdd?: boolean }) {
  const change = useChangeSettings()
  const ticked = homes.filter((home) => home.chosen).map((home) => home.path)
  const save = (paths: string[]) => paths.length > 0 && change.run({ dsh: { homes: paths } })
  return (
    <div className="stack tight homes">
      {homes.map((home) => (
        <Checkbox
          key={home.path}
          checked={home.chosen}
          onChange={() => save(toggled(ticked, home.path))}
          label={
            <>
              {home.path}
              <br />
              <span className="quiet small">{describeHome(home)}</span>
            </>
          }
        />
      ))}
      {canAdd && (
        <div>
          <FolderPicker label={t('home.add')} onPick={(paths) => save([...new Set([...ticked, ...paths])])} />
        </div>
      )}
      <Outcome of={change} />
    </div>
  )
}

/** What the DSH helper does. Parts that are on or off for the same reason stand together, under that reason. */
export function BridgeLines({ report }: { report: BridgeReport }) {
  const groups = groupBy(report.parts ?? [], ({ on, why, detail }) => JSON.stringify([on, why, detail]))
  return groups.map((parts) => {
    const [{ id, on, why, detail }] = parts
    return (
      <div key={id} className="stack tight">
        <Line title={say(why)} text={detail}>
          <span className={`pill ${on ? 'good' : 'idle'}`}>{t(on ? 'on' : 'off')}</span>
        </Line>
        <ul className="bullets quiet small">
          {parts.map((part) => (
            <li key={part.id}>{say(part.label)}</li>
          ))}
        </ul>
      </div>
    )
  })
}
