package machineconfig

import (
	"cmp"
	"slices"

	"github.com/BurntSushi/toml"
	"github.com/coreos/ignition/v2/config/v3_5/types"
)

// registries is the part of registries.conf that decides where an image comes from.
type registries struct {
	Search     []string   `toml:"unqualified-search-registries"`
	Registries []registry `toml:"registry"`
}

type registry struct {
	source
	DigestOnly bool     `toml:"mirror-by-digest-only"`
	Mirrors    []mirror `toml:"mirror"`
}

type source struct {
	Prefix, Location  string
	Insecure, Blocked bool
}

type mirror struct {
	Location string
	Insecure bool
	PullFrom string `toml:"pull-from-mirror"`
}

// registriesEffect spares the drain when every image name still means what it
// did: the change only appends search registries, or adds mirrors for digests.
func registriesEffect(older, newer []types.File) Effect {
	before, knownBefore := readRegistries(older)
	after, knownAfter := readRegistries(newer)
	if knownBefore && knownAfter && after.extends(before) {
		return reloadCRIO
	}
	return effectOfSteps(Drain, reloadCRIO.steps...)
}

func readRegistries(files []types.File) (parsed registries, ok bool) {
	i := slices.IndexFunc(files, func(file types.File) bool { return file.Path == registriesFile })
	if i < 0 {
		return parsed, false
	}
	data, err := Contents(files[i])
	return parsed, err == nil && toml.Unmarshal(data, &parsed) == nil
}

func (r registries) extends(older registries) bool {
	if len(r.Search) < len(older.Search) || !slices.Equal(r.Search[:len(older.Search)], older.Search) {
		return false
	}
	remaining := map[string]registry{}
	for _, entry := range older.Registries {
		remaining[entry.scope()] = entry
	}
	for _, entry := range r.Registries {
		was, existed := remaining[entry.scope()]
		if !existed {
			was = registry{source: source{Prefix: entry.Prefix, Location: entry.scope()}, DigestOnly: entry.DigestOnly}
		}
		if !entry.extends(was) || !existed && len(entry.Mirrors) == 0 {
			return false
		}
		delete(remaining, entry.scope())
	}
	return len(remaining) == 0
}

func (r registry) scope() string { return cmp.Or(r.Prefix, r.Location) }

func (r registry) extends(older registry) bool {
	removed := func(m mirror) bool { return !slices.Contains(r.Mirrors, m) }
	addedForTags := func(m mirror) bool {
		return !slices.Contains(older.Mirrors, m) && !r.DigestOnly && m.PullFrom != "digest-only"
	}
	return r.source == older.source && r.DigestOnly == older.DigestOnly &&
		!slices.ContainsFunc(older.Mirrors, removed) && !slices.ContainsFunc(r.Mirrors, addedForTags)
}
