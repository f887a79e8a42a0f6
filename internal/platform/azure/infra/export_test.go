package infra

// Needs gives the actions that preflight checks, each with what calls for them.
func Needs() (purposes []string, actions [][]string) {
	for _, n := range needs() {
		purposes, actions = append(purposes, n.purpose), append(actions, n.expanded())
	}
	return purposes, actions
}

// The paces at which Compute is asked about a machine's operations, and about the machine.
var OperationPace, LookPace = paceOf(kindMachine), lookPace
