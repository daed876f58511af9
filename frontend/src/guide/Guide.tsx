import { Button } from '@fluentui/react-components'
import { CheckmarkRegular } from '@fluentui/react-icons'
import { useEffect, useState } from 'react'
import { AddProjects } from '../add/AddProjects'
import { useChangeSettings } from '../api/hooks'
import { useView } from '../api/view'
import { HelpButton } from '../help/HelpButton'
import { Installer } from '../install/Installer'
import { LanguageSelect } from '../settings/lines'
import { go } from '../shell/route'
import { Outcome } from '../ui/feedback'
import { Title } from '../ui/layout'
import { Finish } from './Finish'
import './guide.css'
import { t } from './texts'
import { Welcome } from './Welcome'

const steps = ['welcome', 'aoci', 'project', 'finish'] as const
type Step = (typeof steps)[number]

/** The first run. Its place is kept in the settings, so it resumes where it was closed. */
export default function Guide() {
  const { settings, release, projects } = useView()
  const change = useChangeSettings()
  const step = steps.find((name) => name === settings.guide.step) ?? 'welcome'
  const position = steps.indexOf(step)
  // A step that was skipped gets no tick.
  const done = { welcome: true, aoci: !!release.installed, project: !!projects?.length, finish: false }
  const ticked = (name: Step) => steps.indexOf(name) < position && done[name]
  const skipped = (['aoci', 'project'] as const).find((name) => !done[name])
  const heading = step === 'finish' && skipped ? (`${skipped}.skipped` as const) : step
  const goTo = (next: Step) => change.run({ guide: { step: next } })
  const [leaving, setLeaving] = useState(false)
  const finish = async () => setLeaving(!!(await change.run({ guide: { done: true } })))
  // Until the snapshot says that the guide is done, an overview with no project would lead back here.
  const mayLeave = leaving && settings.guide.done
  useEffect(() => {
    if (mayLeave) go('/')
  }, [mayLeave])
  const back = (to: Step) => (
    <Button className="back" appearance="subtle" onClick={() => goTo(to)}>
      {t('back')}
    </Button>
  )
  const skip = <Button onClick={() => goTo('finish')}>{t('skip')}</Button>
  return (
    <div className="stack guide">
      <div className="row">
        <ol className="row grow steps" aria-label={t('steps')}>
          {steps.map((name, index) => (
            <li key={name} aria-current={name === step ? 'step' : undefined} className={ticked(name) ? 'passed' : undefined}>
              <span className="dot">{ticked(name) ? <CheckmarkRegular /> : index + 1}</span>
              <span className="name">{t(`${name}.step`)}</span>
            </li>
          ))}
        </ol>
        <HelpButton />
        <LanguageSelect />
      </div>
      <Title key={step} title={t(`${heading}.title`)} text={t(`${heading}.text`)} />
      <Outcome of={change} />
      {step === 'welcome' && <Welcome onNext={() => goTo('aoci')} />}
      {step === 'aoci' && (
        <>
          <Installer />
          <div className="row action-bar">
            {back('welcome')}
            {release.installed ? (
              <Button appearance="primary" onClick={() => goTo('project')}>
                {t('next')}
              </Button>
            ) : (
              skip
            )}
          </div>
        </>
      )}
      {step === 'project' && (
        <AddProjects onAdded={() => goTo('finish')}>
          {back('aoci')}
          {skip}
        </AddProjects>
      )}
      {step === 'finish' && (
        <>
          <Finish />
          <div className="row action-bar">
            {back(release.installed ? 'project' : 'aoci')}
            <Button appearance="primary" onClick={finish}>
              {t('done')}
            </Button>
          </div>
        </>
      )}
    </div>
  )
}
