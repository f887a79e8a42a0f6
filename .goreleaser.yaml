# "make package" builds all of this into dist/.
version: 2
project_name: slipway

before:
  hooks:
    - go run ./tools/manual -package build

env: [CGO_ENABLED=0]

builds:
  - id: slipway
    main: ./cmd/slipway
    binary: slipway
    goos: [linux, darwin]
    goarch: &architectures [amd64, arm64]
    # The version and commit come from what Go itself records.
    flags: &flags [-trimpath, -buildvcs=true]
    ldflags: &ldflags [-s -w]
    mod_timestamp: &timestamp "{{ .CommitTimestamp }}"
  # Local clusters need Linux.
  - id: slipway-node
    main: ./cmd/slipway-node
    binary: slipway-node
    goos: [linux]
    goarch: *architectures
    flags: *flags
    ldflags: *ldflags
    mod_timestamp: *timestamp

archives:
  - allow_different_binary_count: true
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs/*
      - examples/**/*
      - {src: build/man/*, dst: man}
      - {src: build/completions/*, dst: completions}

nfpms:
  - formats: [deb]
    section: admin
    license: Apache-2.0
    maintainer: The Slipway project
    description: |-
      installer for OpenShift and OKD clusters
      Slipway turns an install-config.yaml into manifests, Ignition and a running
      cluster: on AWS, on Azure, on your own machines, or in containers on this one.
    # What local clusters need. Docker's containerd.io brings a runc of its own.
    dependencies: [ca-certificates, debian-archive-keyring, mmdebstrap, runc | containerd.io]
    contents:
      - {src: LICENSE, dst: /usr/share/doc/slipway/copyright}
      - {src: README.md, dst: /usr/share/doc/slipway/README.md}
      - {src: docs/*, dst: /usr/share/doc/slipway/docs/}
      - {src: examples, dst: /usr/share/doc/slipway/examples, type: tree}
      - {src: build/man/*, dst: /usr/share/man/man1/}
      - {src: build/completions/slipway, dst: /usr/share/bash-completion/completions/slipway}
      - {src: build/completions/slipway.fish, dst: /usr/share/fish/vendor_completions.d/slipway.fish}
      - {src: build/completions/_slipway, dst: /usr/share/zsh/vendor-completions/_slipway}

changelog:
  disable: true # CHANGELOG.md is written for users.

release:
  disable: true # The project has no forge to publish to.
