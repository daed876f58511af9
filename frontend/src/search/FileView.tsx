import { Button } from '@fluentui/react-components'
import { perform, useRead } from '../api/hooks'
import type { SearchHit } from '../api/types.gen'
import { Loaded } from '../ui/feedback'
import { Modal } from '../ui/Modal'
import './search.css'
import { t } from './texts'

export const showInFolder = (project: string, path: string) => perform('project.show_file', { project, path })

const scrollTo = (found: HTMLElement | null) => found?.scrollIntoView({ block: 'start', inline: 'nearest' })

type Props = { slug: string; path: string; hit?: SearchHit; onClose: () => void }

/** Shows a file here, because asking Windows to open a script would run it. */
export function FileView({ slug, path, hit, onClose }: Props) {
  const file = useRead('project.file', { project: slug, path }, { costly: true })
  const actions = <Button onClick={() => showInFolder(slug, path)}>{t('file.folder')}</Button>
  return (
    <Modal title={path} actions={actions} onClose={onClose}>
      <Loaded reading={file}>
        {({ text }) => (
          <>
            {text.includes('•••') && <p className="quiet small">{t('file.masked')}</p>}
            <pre className="file-text">{hit ? <Marked text={text} hit={hit} /> : text}</pre>
          </>
        )}
      </Loaded>
    </Modal>
  )
}

function Marked({ text, hit }: { text: string; hit: SearchHit }) {
  const lines = text.split(/(?<=\n)/)
  return (
    <>
      {lines.slice(0, hit.start_line - 1).join('')}
      <mark ref={scrollTo}>{lines.slice(hit.start_line - 1, hit.end_line).join('')}</mark>
      {lines.slice(hit.end_line).join('')}
    </>
  )
}
