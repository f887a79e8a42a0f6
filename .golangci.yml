version: "2"

run:
  timeout: 20m
  build-tags: [e2e]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - exhaustive
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      # Errors are sentences for users, and may begin with a name or end in a question.
      checks: [all, -ST1005]
  exclusions:
    # Closing what was only read, and printing, have no failure worth handling.
    presets: [std-error-handling]

formatters:
  enable: [gofumpt, gci]
  settings:
    gci:
      sections: [standard, default, localmodule]
    gofumpt:
      module-path: slipway

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
