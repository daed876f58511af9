import { FluentProvider } from '@fluentui/react-components'
import { lazy, Suspense, useEffect, useLayoutEffect } from 'react'
import { choose } from '../add/chosen'
import { useDroppedPaths } from '../api/native'
import { live, useView } from '../api/view'
import { Overview } from '../overview/Overview'
import { openedStep } from '../steps/opened'
import { Fault, Loading } from '../ui/feedback'
import { Toasts } from '../ui/Toasts'
import { Banners } from './Banners'
import { Boundary } from './Boundary'
import { Ended } from './Ended'
import { Navigation } from './Navigation'
import { go, parseRoute, redirect, useRoute, type Route } from './route'
import './shell.css'
import { themes, useThemeName } from './theme'

const AddPage = lazy(() => import('../add/AddPage'))
const Changes = lazy(() => import('../machine/Changes'))
const Diagnostics = lazy(() => import('../machine/Diagnostics'))
const Guide = lazy(() => import('../guide/Guide'))
const Help = lazy(() => import('../help/Help'))
const ProjectPage = lazy(() => import('../project/ProjectPage'))
const Settings = lazy(() => import('../settings/Settings'))
const StepDialog = lazy(() => import('../steps/StepDialog'))

export function App() {
  const theme = useThemeName(live.usePart((state) => state.view?.settings.theme))
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme
  }, [theme])
  return (
    <FluentProvider theme={themes[theme]}>
      <Content />
    </FluentProvider>
  )
}

function Content() {
  const { view, fault, ended } = live.useValue()
  // All that the screens show would be out of date, so none of it stays.
  if (ended) return <Ended />
  return (
    <>
      {view ? (
        <Shell />
      ) : (
        <main className="waiting">
          {fault ? <Fault fault={fault} /> : <img className="splash" src="/icon.svg" width={72} height={72} alt="AOCI Tray" />}
        </main>
      )}
      <Toasts />
    </>
  )
}

function Shell() {
  const view = useView()
  const { page, slug, part } = useRoute()
  const step = openedStep.useValue()
  const firstRun = page === '' && !view.settings.guide.done && !view.projects?.length && !view.problem
  useEffect(() => {
    // A link may have been followed since this was drawn, and it must not be overruled.
    if (firstRun && parseRoute(location.hash).page === '') redirect('/guide')
  }, [firstRun])
  useDroppedPaths((paths) => {
    choose(paths)
    if (page !== 'guide') go('/add')
  })
  return (
    <div className="shell">
      {page !== 'guide' && !firstRun && <Navigation page={page} />}
      <main key={`${page}/${slug}`}>
        <div className="page">
          <Banners />
          <Boundary>
            <Suspense fallback={<Loading />}>{!firstRun && <Screen page={page} slug={slug} part={part} />}</Suspense>
            <Suspense>{step && <StepDialog {...step} />}</Suspense>
          </Boundary>
        </div>
      </main>
    </div>
  )
}

function Screen({ page, slug, part }: Route) {
  switch (page) {
    case 'guide':
      return <Guide />
    case 'add':
      return <AddPage />
    case 'project':
      return <ProjectPage slug={slug} part={part} />
    case 'settings':
      return <Settings />
    case 'changes':
      return <Changes />
    case 'diagnostics':
      return <Diagnostics />
    case 'help':
      return <Help chapter={slug} />
    default:
      return <Overview />
  }
}
