import { Button } from '@fluentui/react-components'
import { QuestionCircleRegular } from '@fluentui/react-icons'
import { useState } from 'react'
import { useView } from '../api/view'
import { t } from '../shell/texts'
import { DropDown } from '../ui/controls'
import { Modal } from '../ui/Modal'
import { chapters } from './chapters'
import { ChapterText } from './ChapterText'

/** Help for the first run, which has no navigation. It opens in a dialog, so that the set-up keeps its place. */
export function HelpButton() {
  const all = chapters(useView().lang)
  const titles = Object.fromEntries(all.map(({ title }, position) => [position, title]))
  const [position, setPosition] = useState<number>()
  return (
    <>
      <Button appearance="subtle" icon={<QuestionCircleRegular />} onClick={() => setPosition(0)}>
        {t('help')}
      </Button>
      {position !== undefined && (
        <Modal title={t('help')} onClose={() => setPosition(undefined)}>
          <DropDown aria-label={t('chapter')} options={titles} value={String(position)} onChange={(to) => setPosition(Number(to))} />
          <ChapterText of={all[position]!} />
        </Modal>
      )}
    </>
  )
}
