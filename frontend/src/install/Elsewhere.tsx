import { Button, Field, Input, Link } from '@fluentui/react-components'
import { DismissRegular, DocumentArrowDownRegular, DocumentRegular } from '@fluentui/react-icons'
import { useRef, useState } from 'react'
import { native, pick, useDroppedPaths } from '../api/native'
import type { ReleaseGivenFile, ReleaseLinks, ReleaseOptions } from '../api/types.gen'
import { baseName } from '../i18n/format'
import { toastError } from '../ui/toast'
import { t } from './texts'

const nameOf = (file: ReleaseGivenFile) => file.name ?? baseName(file.path ?? '')

/** A browser gives a file's bytes and never its path. */
function readUpload(file: File) {
  return new Promise<ReleaseGivenFile>((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve({ name: file.name, data: (reader.result as string).split(',')[1] })
    reader.onerror = () => reject(reader.error)
    reader.readAsDataURL(file)
  })
}

/** Takes the two files of a release that were fetched on another network. */
export function Elsewhere({
  links,
  busy,
  onReady,
}: {
  links: ReleaseLinks
  busy: boolean
  onReady: (files: ReleaseOptions) => void
}) {
  const [files, setFiles] = useState<{ archive?: ReleaseGivenFile; sums?: ReleaseGivenFile }>({})
  const [sha256, setSha256] = useState('')
  const isNative = native.useValue()
  const chooser = useRef<HTMLInputElement>(null)
  const take = (more: ReleaseGivenFile[]) => {
    // The window takes a drop anywhere, also while this is folded away.
    chooser.current?.closest('details')?.setAttribute('open', '')
    setFiles((taken) => ({
      ...taken,
      ...Object.fromEntries(more.map((file) => [/SHA256SUMS/i.test(nameOf(file)) ? 'sums' : 'archive', file])),
    }))
  }
  const takePaths = (paths: string[]) => take(paths.map((path) => ({ path })))
  const upload = (uploads: FileList | null) => Promise.all([...(uploads ?? [])].map(readUpload)).then(take, toastError)
  const uploadChosen = (input: HTMLInputElement) => {
    void upload(input.files)
    // Otherwise a file that was removed could not be chosen again.
    input.value = ''
  }
  useDroppedPaths(takePaths)
  return (
    <div className="card stack">
      <p>{t('elsewhere')}</p>
      <div className="stack drop-zone" onDrop={isNative ? undefined : (event) => upload(event.dataTransfer.files)}>
        <DocumentArrowDownRegular />
        {(['archive', 'sums'] as const).map((role) =>
          files[role] ? (
            // No tick: the file has been chosen, and nobody has checked it yet.
            <p key={role}>
              <DocumentRegular /> {nameOf(files[role])}
              <Button
                size="small"
                appearance="subtle"
                icon={<DismissRegular />}
                aria-label={t('remove_file', { name: nameOf(files[role]) })}
                disabledFocusable={busy}
                onClick={() => setFiles({ ...files, [role]: undefined })}
              />
            </p>
          ) : (
            <Link key={role} inline href={links[role]} target="_blank">
              {baseName(links[role])}
            </Link>
          ),
        )}
        <Button onClick={() => (isNative ? pick('file', t('choose')).then(takePaths, toastError) : chooser.current?.click())}>
          {t('choose')}
        </Button>
        <input ref={chooser} type="file" multiple hidden onChange={({ target }) => uploadChosen(target)} />
      </div>
      {!files.sums && (
        <Field label={t('hash')}>
          <Input value={sha256} onChange={(_, data) => setSha256(data.value)} />
        </Field>
      )}
      <div>
        <Button
          disabledFocusable={busy || !(files.archive || files.sums || sha256)}
          onClick={() => onReady({ ...files, sha256: files.sums ? undefined : sha256 })}
        >
          {t('install_files')}
        </Button>
      </div>
    </div>
  )
}
