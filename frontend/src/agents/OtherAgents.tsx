import { Button } from '@fluentui/react-components'
import { BotRegular, CopyRegular } from '@fluentui/react-icons'
import { useState } from 'react'
import { useRead } from '../api/hooks'
import type { AgentsSnippet } from '../api/types.gen'
import { DropDown } from '../ui/controls'
import { Loaded } from '../ui/feedback'
import { Line, Section } from '../ui/layout'
import { copy } from '../ui/toast'
import { t } from './texts'

/** The part of Settings that shows how to connect an agent other than DSH. */
export function OtherAgents() {
  const snippets = useRead('agents.snippets', {})
  return (
    <Section title={t('title')}>
      <Loaded reading={snippets}>{(all) => <Snippets all={all ?? []} />}</Loaded>
    </Section>
  )
}

function Snippets({ all }: { all: AgentsSnippet[] }) {
  const [chosen, setChosen] = useState('')
  const snippet = all.find(({ id }) => id === chosen)
  const names: Record<string, string> = Object.fromEntries(all.map(({ id, name }) => [id, name]))
  return (
    <div className="stack">
      <Line icon={<BotRegular />} title={t('connect')} text={t('connect.text')}>
        <DropDown<string> aria-label={t('connect')} options={{ '': t('choose'), ...names }} value={chosen} onChange={setChosen} />
      </Line>
      {snippet && (
        <div className="stack tight indented">
          <Line title={t('paste', { file: snippet.file, name: snippet.name })} text={t('paste.text')}>
            <Button icon={<CopyRegular />} onClick={() => copy(snippet.text)}>
              {t('copy')}
            </Button>
          </Line>
          <pre>{snippet.text}</pre>
        </div>
      )}
    </div>
  )
}
