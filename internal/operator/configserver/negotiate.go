package configserver

import (
	"errors"
	"strings"

	"github.com/coreos/go-semver/semver"
	ignition "github.com/coreos/ignition/v2/config/v3_5/types"
	"github.com/munnerz/goautoneg"
)

const ignitionSubtype = "vnd.coreos.ignition+json"

// negotiate picks the spec version for a client. Ignition names the newest that it can read.
func negotiate(accept []string) (semver.Version, error) {
	for _, wanted := range goautoneg.ParseAccept(strings.Join(accept, ",")) {
		if wanted.SubType != ignitionSubtype {
			continue
		}
		version, err := semver.NewVersion(wanted.Params["version"])
		if err != nil || version.Major != 3 || version.Minor < 1 {
			return semver.Version{}, errors.New("only Ignition spec 3.1 and later 3.x can be served")
		}
		return semver.Version{Major: 3, Minor: min(version.Minor, ignition.MaxVersion.Minor)}, nil
	}
	return ignition.MaxVersion, nil // a person with curl, not Ignition
}
