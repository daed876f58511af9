version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, exhaustive, gocritic, misspell, nilnesserr, revive, unconvert, usestdlibvars]
  settings:
    exhaustive:
      # A table keyed by one of our enumerations must have every row, as a switch must have every case.
      check: [switch, map]
      default-signifies-exhaustive: true
      ignore-enum-types: ^time\.Duration$
    misspell:
      mode: restricted
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
