const lineTones: Record<string, string> = { '+': 'toned good', '-': 'toned bad' }

/** A unified diff, with its added and removed lines in colour. */
export function Diff({ diff }: { diff: string }) {
  const lines = diff.trimEnd().split('\n')
  return (
    <pre>
      {lines.map((line, index) => (
        <div key={index} className={lineTones[line.charAt(0)]}>
          {line}
        </div>
      ))}
    </pre>
  )
}
