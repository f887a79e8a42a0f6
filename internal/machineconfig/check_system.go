package machineconfig

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/coreos/go-systemd/v22/unit"
	"github.com/coreos/ignition/v2/config/v3_5/types"
	"golang.org/x/crypto/ssh"

	"slipway/internal/document"
	"slipway/internal/schema"
)

const coreUser = "core"

// The kernel types. Empty means the default one.
const (
	KernelDefault  = "default"
	KernelRealtime = "realtime"
	Kernel64kPages = "64k-pages"
)

var (
	kernelTypes = []string{KernelDefault, KernelRealtime, Kernel64kPages}
	extensions  = []string{"ipsec", "kerberos", "kernel-devel", "sandboxed-containers", "sysstat", "two-node-ha", "usbguard", "wasm"}
	// unitSections are the sections of all unit types. systemd ignores any other.
	unitSections = []string{
		"Unit", "Install", "Service", "Socket", "Mount", "Automount", "Swap", "Path", "Timer", "Slice", "Scope", "Target", "Device",
	}
	// oddInUnitName leaves out the slash, which has a finding of its own.
	oddInUnitName = regexp.MustCompile(`[^\w:.@\\/-]`)
)

func (c *checker) units() {
	for i, u := range c.written.Systemd.Units {
		field := itemField(unitsList, i)
		c.unitFile(field, u.Name, valueOf(u.Contents))
		if oddInUnitName.MatchString(u.Name) {
			c.warn(field+".name", "has a character that systemd does not take in a unit's name", "keep to letters, digits and :_.@-, or use systemd-escape")
		}
		for j, dropin := range u.Dropins {
			c.unitFile(document.Index(field+".dropins", j), dropin.Name, valueOf(dropin.Contents))
		}
	}
}

// unitFile finds what Ignition's parser lets through.
func (c *checker) unitFile(item, name, contents string) {
	if strings.Contains(name, "/") {
		c.fail(item+".name", "holds a /", "give the file's name alone")
	}
	sections, err := unit.DeserializeSections(strings.NewReader(contents))
	if err != nil {
		return
	}
	if len(sections) == 0 && hasSettings(contents) {
		c.warn(item+".contents", "has no [Section] heading, so systemd ignores it", "add one, and start the text with `contents: |` to keep its line breaks")
	}
	for _, section := range sections {
		if !slices.Contains(unitSections, section.Section) && !strings.HasPrefix(section.Section, "X-") {
			c.warn(item+".contents", "has a section that systemd ignores: "+document.Printable(section.Section), schema.Choose(section.Section, unitSections))
		}
	}
}

func hasSettings(contents string) bool {
	for line := range strings.Lines(contents) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' && line[0] != ';' {
			return true
		}
	}
	return false
}

func (c *checker) users() {
	for i, user := range c.written.Passwd.Users {
		field := itemField(usersList, i)
		if !isChangeable(user) {
			c.warn(field, "is more than the user core with SSH keys and a password hash, so after installation no key can be changed",
				"keep to those, and add other accounts with a systemd unit")
		}
		for j, keys := range user.SSHAuthorizedKeys {
			c.sshKeys(document.Index(field+".sshAuthorizedKeys", j), string(keys))
		}
	}
}

// isChangeable reports whether a running node can apply all of a user's settings.
func isChangeable(user types.PasswdUser) bool {
	user.SSHAuthorizedKeys, user.PasswordHash = nil, nil
	return reflect.DeepEqual(user, types.PasswdUser{Name: coreUser})
}

// sshKeys checks one item of the list, which may hold several lines.
func (c *checker) sshKeys(field, keys string) {
	if strings.Contains(keys, "PRIVATE KEY") {
		c.fail(field, "holds a private key", "use the public key, from the .pub file")
		return
	}
	for line := range strings.Lines(keys) {
		if _, _, _, _, err := ssh.ParseAuthorizedKey([]byte(line)); err != nil && hasSettings(line) {
			c.warn(field, "is not an SSH public key, so nobody can log in with it", "paste the whole line of a .pub file")
			return
		}
	}
}

func (c *checker) operatingSystem() {
	spec := c.Object.Spec
	if spec.KernelType != "" && !slices.Contains(kernelTypes, spec.KernelType) {
		c.fail("spec.kernelType", "is not a kernel type", schema.Choose(spec.KernelType, kernelTypes))
	}
	for i, extension := range spec.Extensions {
		if !slices.Contains(extensions, extension) {
			c.fail(document.Index("spec.extensions", i), "is not a supported extension", schema.Choose(extension, extensions))
		}
	}
}
