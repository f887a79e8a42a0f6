package machineconfig

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/coreos/ignition/v2/config/v3_5/types"
)

// Item is one thing that a pool's nodes get. It holds no contents.
type Item struct {
	// Type is such as file, unit or kernel argument.
	Type   string `json:"type"`
	Name   string `json:"name"`
	Detail string `json:"detail,omitempty"`
	// From names the MachineConfigs that supply it, in the order of merging.
	From []string `json:"from"`
}

// Inventory lists what the rendered config holds.
func (r Rendering) Inventory() []Item {
	var items []Item
	add := func(kind, list, name, detail string) {
		var from []string
		for _, source := range r.suppliers[entryKey{list, name}] {
			from = append(from, source.Name())
		}
		items = append(items, Item{kind, name, detail, slices.Compact(from)})
	}
	storage := r.Ignition.Storage
	for _, file := range storage.Files {
		var size byteCount
		_ = copyContents(&size, file.Contents) // Rendering has reported any fault.
		add("file", filesList, file.Path, fmt.Sprintf("%s, %d bytes", modeText(file.Mode, 0o644), size))
	}
	for _, directory := range storage.Directories {
		add("directory", directoriesList, directory.Path, modeText(directory.Mode, 0o755))
	}
	for _, link := range storage.Links {
		add("link", linksList, link.Path, "to "+valueOf(link.Target))
	}
	for _, unit := range r.Ignition.Systemd.Units {
		add("unit", unitsList, unit.Name, unitText(unit))
	}
	for _, user := range r.Ignition.Passwd.Users {
		add("user", usersList, user.Name, fmt.Sprintf("SSH keys: %d", len(user.SSHAuthorizedKeys)))
	}
	lists := keyedLists(r.Ignition)
	for _, device := range [][2]string{{"disk", disksList}, {"raid", raidList}, {"luks", luksList}, {"filesystem", filesystemsList}} {
		for _, name := range lists[device[1]] {
			add(device[0], device[1], name, "")
		}
	}
	return append(items, r.systemInventory()...)
}

// systemInventory lists what concerns the operating system itself.
func (r Rendering) systemInventory() []Item {
	var items []Item
	merged := r.Object.Spec
	for _, source := range r.Sources {
		add := func(kind, name, detail string) {
			items = append(items, Item{kind, name, detail, []string{source.Name()}})
		}
		spec := source.Object.Spec
		for _, argument := range spec.KernelArguments {
			add("kernel argument", withoutSecret(argument), "")
		}
		for _, argument := range source.Ignition.KernelArguments.ShouldExist {
			if slices.Contains(r.Ignition.KernelArguments.ShouldExist, argument) {
				add("kernel argument", withoutSecret(string(argument)), "at first boot")
			}
		}
		for _, extension := range spec.Extensions {
			add("extension", extension, "")
		}
		if spec.KernelType == merged.KernelType && spec.KernelType != KernelDefault {
			add("kernel type", spec.KernelType, "")
		}
		if spec.OSImageURL == merged.OSImageURL && spec.OSImageURL != "" {
			add("OS image", spec.OSImageURL, "")
		}
		if spec.FIPS {
			add("mode", "FIPS", "")
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return strings.Compare(a.Type, b.Type) })
	return items
}

// secretArgument matches such as rd.iscsi.password=... and netroot=iscsi:user:password@host, up to where the secret starts.
var secretArgument = regexp.MustCompile(`(?i)((?:passw(?:or)?d|passphrase|secret|token)[\w.-]*=).*|(=\w+:)\S*:\S*@.*`)

func withoutSecret(argument string) string {
	return secretArgument.ReplaceAllString(argument, "$1$2(not shown)")
}

func modeText(mode *int, fallback int) string {
	if mode == nil {
		mode = &fallback
	}
	return fmt.Sprintf("%04o", *mode)
}

func unitText(unit types.Unit) string {
	var parts []string
	switch {
	case valueOf(unit.Mask):
		parts = append(parts, "masked")
	case unit.Enabled == nil:
	case *unit.Enabled:
		parts = append(parts, "enabled")
	default:
		parts = append(parts, "disabled")
	}
	for _, dropin := range unit.Dropins {
		parts = append(parts, "drop-in "+dropin.Name)
	}
	return strings.Join(parts, ", ")
}
