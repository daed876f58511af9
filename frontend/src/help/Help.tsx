import { Tab, TabList } from '@fluentui/react-components'
import { useView } from '../api/view'
import { redirect } from '../shell/route'
import { t } from '../shell/texts'
import { Title } from '../ui/layout'
import { chapters } from './chapters'
import { ChapterText } from './ChapterText'

/** The guide, a chapter at a time. Chapters go by number, as in "#/help/2", which holds in both languages. */
export default function Help({ chapter }: { chapter: string }) {
  const all = chapters(useView().lang)
  const shown = all[Number(chapter) - 1] ?? all[0]
  if (!shown) return null
  return (
    <>
      <Title title={t('help')} />
      <div className="help">
        <TabList
          vertical
          reserveSelectedTabSpace={false}
          selectedValue={all.indexOf(shown) + 1}
          onTabSelect={(_, tab) => redirect(`/help/${String(tab.value)}`)}
        >
          {all.map(({ title }, position) => (
            <Tab key={title} value={position + 1}>
              {title}
            </Tab>
          ))}
        </TabList>
        <div className="card" role="tabpanel" aria-label={shown.title}>
          <ChapterText of={shown} />
        </div>
      </div>
    </>
  )
}
