import { createDarkTheme, createLightTheme, type BrandVariants, type Theme } from '@fluentui/react-components'
import { cell } from '../api/cell'

const brand: BrandVariants = {
  10: '#07071a',
  20: '#12133a',
  30: '#191c5c',
  40: '#20247c',
  50: '#282d99',
  60: '#3138b3',
  70: '#3a44c9',
  80: '#4452dc',
  90: '#5b6be8',
  100: '#8595f7',
  110: '#97a6fa',
  120: '#aab7fc',
  130: '#bcc7fd',
  140: '#cfd7fe',
  150: '#dfe5fe',
  160: '#eff2ff',
}

const common = {
  fontFamilyBase: '"Segoe UI Variable Text", "Segoe UI", "Microsoft YaHei UI", "Noto Sans", system-ui, sans-serif',
  fontFamilyMonospace: '"Cascadia Mono", Consolas, "DejaVu Sans Mono", "Microsoft YaHei UI", monospace',
  borderRadiusMedium: '6px',
}

export const themes: Record<'light' | 'dark', Theme> = {
  light: { ...createLightTheme(brand), ...common },
  dark: {
    ...createDarkTheme(brand),
    ...common,
    colorNeutralBackground1: '#2b2c33',
    colorBrandBackground: brand[80],
    colorBrandBackgroundHover: brand[70],
  },
}

const prefersDark = matchMedia('(prefers-color-scheme: dark)')
const systemIsDark = cell(prefersDark.matches)
prefersDark.addEventListener('change', () => systemIsDark.set(prefersDark.matches))

export function useThemeName(setting = '') {
  const system = systemIsDark.useValue() ? 'dark' : 'light'
  return setting === 'light' || setting === 'dark' ? setting : system
}
