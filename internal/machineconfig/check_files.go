package machineconfig

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/coreos/ignition/v2/config/v3_5/types"

	"slipway/internal/document"
)

// ForceFile makes a node's daemon skip its checks, apply its config again and reboot.
const ForceFile = "/run/machine-config-daemon-force"

const maxPath = 4095

// serverFiles are added by the config server to every config that it serves.
var serverFiles = []string{
	"/etc/ignition-machine-config-encapsulated.json",
	"/etc/kubernetes/kubeconfig",
	"/etc/machine-config-daemon/node-annotations.json",
	"/etc/mcs-machine-config-content.json",
}

// readOnlyDirs are /usr and the links into it. Only /usr/local, a link into /var, can be written.
var readOnlyDirs = []string{"/usr", "/bin", "/sbin", "/lib", "/lib64"}

func (c *checker) files() {
	for i, file := range c.written.Storage.Files {
		field := itemField(filesList, i)
		c.path(field, file.Path)
		c.notDirectory(field, file.Path)
		c.mode(field, valueOf(file.Mode))
		c.contents(field, file)
		if len(file.Append) > 0 {
			c.fail(field+".append", "is not supported: a node cannot check or undo an append", "give the whole file in contents, or use a drop-in directory")
		}
	}
	for i, directory := range c.written.Storage.Directories {
		c.path(itemField(directoriesList, i), directory.Path)
		c.decimalMode(itemField(directoriesList, i), valueOf(directory.Mode))
	}
	for i, link := range c.written.Storage.Links {
		c.path(itemField(linksList, i), link.Path)
		c.notDirectory(itemField(linksList, i), link.Path)
		// Ignition says so itself from spec 3.3 on. Before that it fails only on the node.
		if target := itemField(linksList, i) + ".target"; valueOf(link.Target) == "" && !c.reported(target) {
			c.fail(target, "is missing", "add the path that the link leads to")
		}
	}
}

func itemField(list string, i int) string { return document.Index(configField+"."+list, i) }

func (c *checker) path(item, path string) {
	switch field := item + ".path"; {
	case len(path) > maxPath:
		c.fail(field, fmt.Sprintf("is longer than Linux's limit of %d bytes", maxPath), "shorten it")
	case path == ForceFile:
		c.fail(field, "is the daemon's force file, which would reboot the node without end", "remove the file")
	case slices.Contains(serverFiles, path):
		c.fail(field, "is written by the config server", "choose another path")
	case !within(path, "/usr/local") && withinAny(path, readOnlyDirs):
		c.fail(field, "is in the read-only part of the operating system", "put it under /etc, /var or /usr/local")
	}
}

// notDirectory refuses a file or a link in the place of a directory that the config server writes into.
func (c *checker) notDirectory(item, path string) {
	if path == "/" || path != "" && slices.ContainsFunc(serverFiles, func(file string) bool { return file != path && within(file, path) }) {
		c.fail(item+".path", "is a directory that every node needs", "give the path of a file inside it")
	}
}

// within reports whether a path is dir or lies below it.
func within(path, dir string) bool {
	rest, found := strings.CutPrefix(path, dir)
	return found && (rest == "" || rest[0] == '/')
}

func withinAny(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return within(path, dir) })
}

func (c *checker) contents(item string, file types.File) {
	if c.expanded > MaxContentSize {
		return
	}
	// Ignition takes this for no source, and the daemon for a malformed one.
	if source := file.Contents.Source; source != nil && *source == "" {
		c.fail(item+".contents.source", "is empty", "write `data:,` for an empty file")
	}
	fault := copyContents(&c.expanded, file.Contents)
	if c.expanded > MaxContentSize {
		fault = errTooLarge
	}
	if fault != nil {
		c.fail(item+"."+fault.field, fault.problem, fault.fix)
	}
}

func (c *checker) mode(item string, mode int) {
	switch {
	case mode >= 0 && mode <= 0o777:
		c.decimalMode(item, mode)
	case looksOctal(mode):
		c.fail(item+".mode", fmt.Sprintf("is the decimal %d, that is %#o, and a file's mode can be 0777 at most", mode, mode), octalFix(mode))
	default:
		c.fail(item+".mode", "is outside 0 to 0777", "leave out the setuid, setgid and sticky bits")
	}
}

func (c *checker) decimalMode(item string, mode int) {
	if looksOctal(mode) {
		c.warn(item+".mode", fmt.Sprintf("is the decimal %d, that is %#o", mode, mode), octalFix(mode))
	}
}

// looksOctal reports whether a mode's decimal digits make a usual mode, while its value does not.
func looksOctal(mode int) bool {
	meant, err := strconv.ParseInt(strconv.Itoa(mode), 8, 0)
	return err == nil && isUsualMode(int(meant)) && !isUsualMode(mode)
}

// isUsualMode reports whether the owner can read, the group can do no more than
// the owner nor others than the group, and nobody can write without reading.
func isUsualMode(mode int) bool {
	owner, group, others := mode>>6, mode>>3&7, mode&7
	writeOnly := func(bits int) bool { return bits&6 == 2 }
	return owner >= 4 && owner <= 7 && group&^owner == 0 && others&^group == 0 && !writeOnly(group) && !writeOnly(others)
}

func octalFix(mode int) string {
	meant, _ := strconv.ParseInt(strconv.Itoa(mode), 8, 0)
	return fmt.Sprintf("if you mean 0%d, write that in YAML, or %d", mode, meant)
}
