import { useView } from '../api/view'
import { Installer } from '../install/Installer'
import { go, projectPage } from '../shell/route'
import { Title } from '../ui/layout'
import { AddProjects } from './AddProjects'
import { t } from './texts'

export default function AddPage() {
  const { installed } = useView().release
  return (
    <>
      <Title title={t('title')} text={t(installed ? 'text' : 'needs_aoci')} />
      {installed ? <AddProjects onAdded={([slug, another]) => go(slug && !another ? projectPage(slug) : '/')} /> : <Installer />}
    </>
  )
}
