package workdir

import (
	"fmt"
	"strings"
	"testing"
)

// typical is about the size of a real cluster's files.
func typical(value string) run {
	r := cluster(value)
	for i := range 25 {
		name := fmt.Sprint("generated", i)
		r.files = append(r.files, file("openshift/"+name+".yaml", object(name, "p: "+value, "q: "+strings.Repeat("x", 500))))
	}
	r.files = append(r.files, secretFile("bootstrap.ign", pointer(strings.Repeat("x", 300<<10)+value, "")))
	return r
}

func BenchmarkRerun(b *testing.B) {
	for _, added := range []int{0, 200, 2000} {
		b.Run(fmt.Sprint("added=", added), func(b *testing.B) {
			f, r := fixture{b, newStore(b.TempDir())}, typical("one")
			for i := range added {
				f.write(fmt.Sprintf("manifests/own%d.yaml", i), object(fmt.Sprint("own", i), "p: own"))
			}
			f.run(r)
			for b.Loop() {
				f.run(r)
			}
		})
	}
}

func BenchmarkCommitOfEveryFile(b *testing.B) {
	f, runs := fixture{b, newStore(b.TempDir())}, []run{typical("one"), typical("two")}
	for i := 0; b.Loop(); i++ {
		f.run(runs[i%2])
	}
}
