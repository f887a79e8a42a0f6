package diagnose

import (
	"bytes"
	"path"
	"strings"
)

// source is a set of the kinds of log that a line is in.
type source uint

const (
	bootstrapJournal source = 1 << iota
	nodeJournal             // of a master or a worker
	imagePull               // the units that fetch the release and the node image
	bootkube
	etcd
	configRenderer // the machine config controller, on the bootstrap machine
	console
	installer
	gatherLog
	nodeList
	etcdStatus
	records
)

// layout matches the end of a path, so the top directory may have any name, and a single node's bundle may be nested.
var layout = []struct {
	pattern string
	source  source
}{
	{"bootstrap/services/*.json", records},
	{"bootstrap/journals/*.log", bootstrapJournal},
	{"bootstrap/containers/etcd-*.log", etcd},
	{"bootstrap/containers/machine-config-controller-*.log", configRenderer},
	{"control-plane/*/journals/*.log", nodeJournal},
	{"control-plane/*/containers/etcd-*.log", etcd},
	{"workers/*/journals/*.log", nodeJournal},
	{"serial/*.log", console},
	{"resources/nodes.json", nodeList},
	{"resources/etcd.json", etcdStatus},
	{"installer.log", installer},
	{"gather.log", gatherLog},
}

// units are the parts of a journal that rules tell apart, by how the unit's or program's name starts.
var units = []struct {
	prefix string
	source source
}{
	{"release-image", imagePull},
	{"node-image-pull", imagePull},
	{"bootkube", bootkube},
	{"etcd", etcd},
}

// file is a file of a bundle that some rule reads. Its name and host are fit to print.
type file struct {
	// name leaves out the bundle's top directory.
	name, host string
	source     source
	// mixed is true of a machine's whole journal, in which each line names its unit.
	mixed bool
}

func classify(name string) (file, bool) {
	name = path.Clean(name)
	for _, place := range layout {
		tail := lastElements(strings.TrimSuffix(name, ".gz"), strings.Count(place.pattern, "/")+1)
		if matches, _ := path.Match(place.pattern, tail); !matches {
			continue
		}
		f := file{name: name, host: printable(hostOf(tail)), source: place.source}
		if top, rest, _ := strings.Cut(name, "/"); strings.HasPrefix(top, "log-bundle") {
			f.name = rest
		}
		f.name = printable(f.name)
		if f.source&(bootstrapJournal|nodeJournal) != 0 {
			f.source |= unitIn([]byte(path.Base(tail)))
			f.mixed = path.Base(tail) == "journal.log"
		}
		return f, true
	}
	return file{}, false
}

func lastElements(name string, count int) string {
	start := len(name)
	for ; count > 0 && start >= 0; count-- {
		start = strings.LastIndexByte(name[:start], '/')
	}
	return name[start+1:]
}

func hostOf(name string) string {
	switch elements := strings.Split(name, "/"); elements[0] {
	case "bootstrap":
		return elements[0]
	case "control-plane", "workers":
		return elements[1]
	case "serial":
		return strings.NewReplacer("-serial.log", "", ".serialconsole.log", "", ".log", "").Replace(elements[1])
	}
	return ""
}

// sourceOf says what one of the file's lines is.
func (f file) sourceOf(line []byte) source {
	switch {
	case f.mixed: // TIME HOST UNIT[PID]: MESSAGE
		prefix, _, _ := bytes.Cut(line, []byte(": "))
		return f.source | unitIn(prefix[bytes.LastIndexByte(prefix, ' ')+1:])
	case f.source == installer && bytes.Contains(head(line), []byte(`level=info msg="`+indent)):
		return 0 // An earlier report's quotations are no evidence.
	}
	return f.source
}

func unitIn(name []byte) source {
	for _, unit := range units {
		if bytes.HasPrefix(name, []byte(unit.prefix)) {
			return unit.source
		}
	}
	return 0
}
