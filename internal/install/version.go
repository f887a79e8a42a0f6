package install

import "runtime/debug"

// Build says what this program was built from.
type Build struct {
	Version string `json:"version"`
	Commit  string `json:"commit"`
}

// ThisBuild reads what the Go toolchain recorded.
func ThisBuild() Build {
	build := Build{Version: "unreleased", Commit: "unknown"}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return build
	}
	if version := info.Main.Version; version != "" && version != "(devel)" {
		build.Version = version
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			build.Commit = setting.Value
		}
	}
	return build
}
