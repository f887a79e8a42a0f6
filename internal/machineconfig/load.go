package machineconfig

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/coreos/ignition/v2/config/v3_5/types"

	"slipway/internal/diag"
	"slipway/internal/schema"
)

// configField is where a MachineConfig keeps its Ignition config.
const configField = "spec.config"

// MaxLinks is the most links that one MachineConfig may have. Ignition compares each with every other path.
const MaxLinks = 1000

// maxPartitions is the most partitions of one disk. Ignition compares each with every other.
const maxPartitions = 1000

// checker gathers the findings on one MachineConfig.
type checker struct {
	*Config
	findings diag.List
	// expanded is the size of the files so far.
	expanded byteCount
}

func (c *checker) fail(field, problem, fix string) {
	c.findings = append(c.findings, c.errorAt(field, problem, fix))
}

func (c *checker) warn(field, problem, fix string) {
	c.findings = append(c.findings, c.warningAt(field, problem, fix))
}

func (c *checker) reported(field string) bool {
	return slices.ContainsFunc(c.findings, func(finding diag.Finding) bool { return finding.Field == field })
}

// load fills in Ignition from Object, and checks what can be judged without the pool's other configs.
func (c *Config) load() diag.List {
	check := checker{Config: c}
	check.readIgnition()
	check.files()
	check.units()
	check.users()
	check.operatingSystem()
	return check.findings
}

func (c *checker) readIgnition() {
	c.Ignition.Ignition.Version = types.MaxVersion.String()
	if c.Object.Spec.Config.Raw == nil {
		return
	}
	tree, err := parseTree(c.Object.Spec.Config.Raw)
	if err != nil {
		c.fail(configField, "is not a mapping", "indent an Ignition config under it")
		return
	}
	version, _ := mapping(tree, "ignition")["version"].(string)
	isSpec2 := slices.Contains(spec2Versions, version)
	if isSpec2 {
		version = c.rewriteSpec2(tree)
	}
	source, known := findSpec(version)
	if !known {
		c.unknownVersion(tree)
		return
	}
	if !c.withinLimits(tree) {
		return
	}
	c.unknownKeys(source, tree)
	whole := marshal(tree)
	dropData(tree)
	faults, err := source.check(tree)
	if err != nil {
		c.misfits(source, tree)
		return
	}
	for _, entry := range faults.Entries {
		if !isSpec2 || !isRepeat(entry) {
			c.findings = append(c.findings, c.fromReport(fieldPath(configField, entry), entry)...)
		}
	}
	// The fields of every older spec have the same types in the newest, and any others have been reported.
	_ = json.Unmarshal(whole, &c.written)
	c.written.Ignition.Version = types.MaxVersion.String()
	if c.Ignition = c.written; isSpec2 {
		c.Ignition = foldRepeats(c.written)
	}
}

// dropData is withoutData for a JSON tree.
func dropData(tree map[string]any) {
	for _, file := range items(tree, "storage", "files") {
		contents := mapping(file, "contents")
		if source, _ := contents["source"].(string); strings.HasPrefix(source, "data:") {
			contents["source"] = "data:,"
		}
	}
}

func (c *checker) withinLimits(tree map[string]any) bool {
	before := len(c.findings)
	limit := func(field string, value any, most int, fix string) {
		if list, _ := value.([]any); len(list) > most {
			c.fail(field, fmt.Sprintf("has more than the limit of %d items", most), fix)
		}
	}
	limit(configField+"."+linksList, mapping(tree, "storage")["links"], MaxLinks, "spread them over several MachineConfigs")
	for field, disk := range items(tree, "storage", "disks") {
		limit(field+".partitions", disk["partitions"], maxPartitions, "use fewer")
	}
	return len(c.findings) == before
}

func (c *checker) unknownVersion(tree map[string]any) {
	const field = configField + ".ignition.version"
	supported := "use one from 3.0.0 to " + types.MaxVersion.String() + ", with all three numbers"
	switch {
	case mapping(tree, "ignition")["version"] != nil:
		c.fail(field, "is not a supported Ignition version", supported)
	case tree["version"] != nil:
		c.fail(field, "is missing", "indent spec.config.version further, so that it is under ignition")
	default:
		c.fail(field, "is missing", supported)
	}
}

// unknownKeys reports the keys that a cluster would drop without a word.
func (c *checker) unknownKeys(source spec, tree map[string]any) {
	for _, key := range schema.UnknownFields(source.schema(), tree, configField, isHarmless) {
		sibling, otherCase := key.InOtherCase()
		switch newer := slices.IndexFunc(specs, func(s spec) bool { return key.In(s.schema(), configField) }); {
		case otherCase: // Ignition reads it all the same.
			c.warn(key.Path(), "is in the wrong letter case", "write "+sibling)
		case isHarmless(key):
			c.warn(key.Path(), "has no effect here", "remove it")
		case key.Name == "networkd":
			c.fail(key.Path(), "is not supported: nodes do not run systemd-networkd", "write NetworkManager profiles under storage.files")
		case newer >= 0:
			c.fail(key.Path(), "is newer than this config's Ignition version, so it would be ignored",
				"set ignition.version to "+specs[newer].version.String()+" or later")
		case key.Name == "inline" || key.Name == "local":
			c.fail(key.Path(), "is Butane's, not Ignition's, so it would be ignored", "run the file through butane, or use source with a data: URL")
		default:
			c.fail(key.Path(), "is not an Ignition field, so it would be ignored", key.Fix(source.schema(), configField))
		}
	}
}

// isHarmless reports whether nodes get what was meant in spite of an unknown key.
func isHarmless(key schema.UnknownField) bool {
	_, otherCase := key.InOtherCase()
	return otherCase || key.Name == "filesystem" && key.Value == "root" || key.Name == "overwrite" && key.Value == true
}

// misfits reports each value that has the wrong type; the JSON decoder names only the first.
func (c *checker) misfits(source spec, tree map[string]any) {
	misfits := schema.Misfits(source.schema(), tree, configField)
	for _, misfit := range misfits {
		c.fail(misfit.Path, misfit.Problem, misfit.Fix)
	}
	if len(misfits) == 0 {
		c.fail(configField, "holds a value of the wrong type", "check the keys that are in the wrong letter case")
	}
}
