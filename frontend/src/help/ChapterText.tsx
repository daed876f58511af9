import Markdown from 'markdown-to-jsx/react'
import { pictureAddress, type Chapter } from './chapters'
import './help.css'

const options = { overrides: { img: Picture } }

export function ChapterText({ of: chapter }: { of: Chapter }) {
  return (
    <div className="chapter">
      <Markdown options={options}>{chapter.markdown}</Markdown>
    </div>
  )
}

function Picture({ src, alt }: { src: string; alt: string }) {
  return <img src={pictureAddress(src)} alt={alt} />
}
