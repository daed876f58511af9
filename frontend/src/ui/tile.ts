export type Box = { x: number; y: number; width: number; height: number }

/** Divides a box among weights, largest first, by halving along its longer side. */
export function tile(weights: number[], box: Box): Box[] {
  if (weights.length < 2) return weights.map(() => box)
  const total = weights.reduce((sum, weight) => sum + weight)
  let count = 1
  let first = weights[0]!
  // The first part takes weights for as long as that brings it nearer to half.
  while (count < weights.length - 1 && first + weights[count]! / 2 < total / 2) {
    first += weights[count]!
    count++
  }
  const [start, size] = box.width >= box.height ? (['x', 'width'] as const) : (['y', 'height'] as const)
  const cut = (box[size] * first) / total
  return [
    ...tile(weights.slice(0, count), { ...box, [size]: cut }),
    ...tile(weights.slice(count), { ...box, [start]: box[start] + cut, [size]: box[size] - cut }),
  ]
}
