# Builds the archives of a tagged version in dist/. docs/contributing.md has the command.
version: 2
project_name: starledger

before:
  hooks:
    - bash .ci/release-files .release

builds:
  - main: ./cmd/starledger
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    mod_timestamp: "946684800" # The first second of 2000, as below.
    ldflags: ["-s -w -X starledger/cmd/starledger/cli.version=v{{ .Version }}"]

archives:
  - name_template: "starledger_v{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: true
    formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    # Fixed times, owners and modes make the same source give the same archive.
    builds_info: {mode: 0755, owner: root, group: root}
    files:
      - {src: README.md, info: &plain {mode: 0644, owner: root, group: root, mtime: "2000-01-01T00:00:00Z"}}
      - {src: LICENSE, info: *plain}
      - {src: docs/*.md, info: *plain}
      - {src: docs/*.png, info: *plain}
      - {src: examples/monitoring/*, info: *plain}
      - {src: .release/completions/*, dst: completions, info: *plain}
      - {src: .release/THIRD_PARTY_LICENSES, strip_parent: true, info: *plain}

checksum:
  name_template: checksums.txt

changelog:
  disable: true

# Nothing is uploaded.
release:
  disable: true
