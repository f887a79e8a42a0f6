package disk

import (
	"cmp"
	"encoding/json"
	"os"
	"strings"
	"time"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"

	"slipway/internal/machineconfig"
)

const journalFile = "journal.json"

// Stage is how far an update has come. Only in Writing and Undoing may the disk hold a mix of two configs.
type Stage string

// The stages. An update that succeeds ends after OnTrial.
const (
	Writing Stage = "writing"
	// OnTrial means that the new config is in place, and the node has yet to show that it works.
	OnTrial Stage = "on trial"
	Undoing Stage = "undoing"
	// Undone means that the old config is in place, and services may still run with the new one.
	Undone Stage = "undone"
	// Failed remains, so that the same config is not tried again.
	Failed Stage = "failed"
)

// Update is an attempt to change a node's config.
type Update struct {
	To    *mcfgv1.MachineConfig `json:"to"`
	Stage Stage                 `json:"stage"`
	// Reboot or Steps make a change of the files take effect, in either direction.
	Reboot bool                 `json:"reboot,omitempty"`
	Steps  []machineconfig.Step `json:"steps,omitempty"`
	// BootID is that of the boot in which the files last changed.
	BootID string `json:"bootID"`
	// Patience is how long the trial may take, and TrialBoots are the boots that it has had.
	Patience   time.Duration `json:"patience"`
	TrialBoots []string      `json:"trialBoots,omitempty"`
	// Failure says why the update is being undone.
	Failure string `json:"failure,omitempty"`
}

// Journal is a node's config, and the update that is under way or has failed. One write commits both.
type Journal struct {
	disk Disk
	// Current outranks the Node's annotation.
	Current machineconfig.Config
	// Update is nil when there is none.
	Update *Update
}

type storedJournal struct {
	Current *mcfgv1.MachineConfig `json:"current"`
	Update  *Update               `json:"update,omitempty"`
}

// Open reads the journal. If an update was cut short, it first puts the disk wholly back on the current config.
func (d Disk) Open(bootID string) (*Journal, error) {
	stored, err := load[storedJournal](d, journalFile)
	if stored == nil && err == nil {
		stored = &storedJournal{}
		data, errRead := os.ReadFile(d.path(FirstConfig))
		err = cmp.Or(errRead, json.Unmarshal(data, &stored.Current))
	}
	if err != nil {
		return nil, err
	}
	current, findings := machineconfig.FromObject(stored.Current)
	if err := findings.Err(); err != nil {
		return nil, err
	}
	j := &Journal{d, current, stored.Update}
	switch {
	case j.Update == nil:
		return j, nil
	case j.Update.Stage == Writing: // Nothing speaks against the config, so it will be tried again.
		if !j.revert() {
			return j, j.Enter(Failed)
		}
		return j, j.Forget()
	case j.Update.Stage == Undoing:
		return j, j.Undo(j.Update.Failure, bootID)
	default:
		return j, nil
	}
}

// Begin puts a config on trial. If it cannot be written, the update is undone and has Failed.
func (j *Journal) Begin(update Update) error {
	to, findings := machineconfig.FromObject(update.To)
	j.Update = &update
	if err := cmp.Or(findings.Err(), j.Enter(Writing)); err != nil {
		j.Update = nil
		return err
	}
	if err := j.disk.converge(j.Current, to); err != nil {
		j.Update.Failure = err.Error()
		j.revert()
		return j.Enter(Failed)
	}
	return j.Enter(OnTrial)
}

// Commit makes the config on trial the current one.
func (j *Journal) Commit() error {
	j.Current = j.Next()
	return j.Forget()
}

// Undo puts the current config back in place of the one on trial.
func (j *Journal) Undo(failure, bootID string) error {
	j.Update.Failure, j.Update.BootID = failure, bootID
	if err := j.Enter(Undoing); err != nil {
		return err
	}
	j.revert()
	return j.Enter(Undone)
}

// revert reports whether it undid everything. What it could not is added to the failure, for people to see.
func (j *Journal) revert() bool {
	err := j.disk.converge(j.Next(), j.Current)
	if err != nil {
		j.Update.Failure = strings.TrimPrefix(j.Update.Failure+"; not all of it could be undone: "+err.Error(), "; ")
	}
	return err == nil
}

// Next is the config of the update.
func (j *Journal) Next() machineconfig.Config {
	next, _ := machineconfig.FromObject(j.Update.To) // Begin has checked it
	return next
}

// Enter records the update as it is now, in a stage.
func (j *Journal) Enter(stage Stage) error {
	j.Update.Stage = stage
	return j.save()
}

// Forget drops the update.
func (j *Journal) Forget() error {
	j.Update = nil
	return j.save()
}

func (j *Journal) save() error {
	return save(j.disk, journalFile, &storedJournal{j.Current.Object, j.Update})
}
