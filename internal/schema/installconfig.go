package schema

// InstallConfigFile is the install-config's schema, among the generated files.
const InstallConfigFile = "install-config.json"

// InstallConfig returns the caller's own copy of the install-config's schema, with its descriptions.
func InstallConfig() *Schema { return read[*Schema](InstallConfigFile) }
