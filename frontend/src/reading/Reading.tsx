import { Radio, RadioGroup } from '@fluentui/react-components'
import { useAction, useRead } from '../api/hooks'
import type { StoreReading } from '../api/types.gen'
import type { Project } from '../api/view'
import { priced } from '../spend/figures'
import { LineOutcome, Loaded } from '../ui/feedback'
import { More, Section } from '../ui/layout'
import './reading.css'
import { t } from './texts'

const ways = ['whole', 'brief'] as const

/** How the project's conversations get to know it, with what each way costs. */
export function ReadingOptions({ project }: { project: Project }) {
  const { slug } = project
  const configure = useAction('project.configure', slug)
  const choice = useRead('project.reading', { project: slug }, { stamp: project.index_hash })
  const label = (way: StoreReading) => {
    const cost = choice.data?.[way]
    return (
      <>
        <span>{t(way)}</span>
        <span className="quiet small">{t(`${way}.text`)}</span>
        {cost && <span className="small">{t('cost', { cost: priced(cost.tokens, cost.money) })}</span>}
      </>
    )
  }
  return (
    <Section title={t('title')}>
      <div className="stack">
        <RadioGroup
          className="reading-ways"
          aria-label={t('title')}
          value={project.reading === 'brief' ? 'brief' : 'whole'}
          onChange={(_, data) => configure.run({ project: slug, reading: data.value as StoreReading })}
        >
          {ways.map((way) => (
            <Radio key={way} value={way} label={{ children: label(way) }} />
          ))}
        </RadioGroup>
        <Loaded reading={choice}>
          {({ text }) => (
            <More title={t('show')}>
              {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it */}
              <pre className="reading-brief" tabIndex={0} lang="en">
                {text}
              </pre>
            </More>
          )}
        </Loaded>
      </div>
      <LineOutcome of={configure} />
    </Section>
  )
}
