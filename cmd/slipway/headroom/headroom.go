// Package headroom puts off garbage collection in a short-lived program.
//
// Go collects whenever the heap has doubled, from 4 MiB on, which the libraries'
// initialisers alone reach twice. A setting made in main comes too late for that,
// and a higher ratio would multiply the memory of large inputs. A package
// without imports is initialised before those libraries, so this one has none.
package headroom

// Reserve counts as live heap, and takes no memory since nothing touches it.
var Reserve = make([]byte, 32<<20)
