package workdir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"
)

// faultyDisk calls fault in place of its at-th operation, and halfway through a write.
type faultyDisk struct {
	unsynced
	at    int64
	fault func() error
	count atomic.Int64
}

func (d *faultyDisk) do(operation func() error) error {
	if d.count.Add(1) == d.at {
		return d.fault()
	}
	return operation()
}

func (d *faultyDisk) mkdirAll(path string, mode fs.FileMode) error {
	return d.do(func() error { return d.unsynced.mkdirAll(path, mode) })
}

func (d *faultyDisk) write(path string, data []byte, mode fs.FileMode) error {
	if d.count.Load()+1 == d.at {
		_ = d.unsynced.write(path, data[:len(data)/2], mode)
	}
	return d.do(func() error { return d.unsynced.write(path, data, mode) })
}

func (d *faultyDisk) sync(path string) error {
	return d.do(func() error { return d.unsynced.sync(path) })
}

func (d *faultyDisk) rename(from, to string) error {
	return d.do(func() error { return d.unsynced.rename(from, to) })
}

func (d *faultyDisk) removeAll(path string) error {
	return d.do(func() error { return d.unsynced.removeAll(path) })
}

func fullAt(step int64) *faultyDisk {
	return &faultyDisk{at: step, fault: func() error { return &fs.PathError{Op: "write", Path: "scratch", Err: syscall.ENOSPC} }}
}

// scenario is a run, and the directory that it starts from.
type scenario struct {
	prepare func(fixture)
	run     run
}

func editedCluster(f fixture) {
	f.run(cluster("one"))
	f.write(pathA, objectA("one", "edit"))
}

// reshuffled changes every file, moves the edited object over another, and drops one.
func reshuffled() run {
	r := cluster("two")
	r.files[0].Path, r.files[1].Path = pathB, "openshift/b.yaml"
	r.files = append(r.files[:2], r.files[3:]...)
	return r
}

var scenarios = map[string]scenario{
	"first":  {func(fixture) {}, cluster("one")},
	"update": {editedCluster, reshuffled()},
	"fresh":  {editedCluster, freshCluster("two")},
	"phase":  {editedCluster, run{files: cluster("one").files, state: testState{Secret: "one", Phase: 1}}},
}

// outcomes returns the directory before and after the run, and the run's number of steps.
func (s scenario) outcomes(t *testing.T) (before, after tree, steps int64) {
	t.Helper()
	f := s.start(t)
	before = f.everything()
	counter := &faultyDisk{}
	f.store.disk = counter
	f.run(s.run)
	return before, f.everything(), counter.count.Load()
}

func (s scenario) start(t *testing.T) fixture {
	t.Helper()
	f := newFixture(t)
	s.prepare(f)
	return f
}

// expectOneOf opens the directory, and returns which of the trees it then holds.
func (f fixture) expectOneOf(trees ...tree) int {
	f.t.Helper()
	f.open().Close()
	got := f.everything()
	for i, want := range trees {
		if cmp.Equal(want, got) {
			return i
		}
	}
	f.t.Fatalf("the directory is neither old nor new; against the new:\n%s", cmp.Diff(trees[len(trees)-1], got))
	return 0
}

const childJob = "WORKDIR_TEST_CHILD"

// child runs this test binary as a command in the fixture's directory.
func (f fixture) child(job string, arguments ...string) *exec.Cmd {
	f.t.Helper()
	self, err := os.Executable()
	f.check(err)
	command := exec.Command(self, arguments...)
	command.Dir, command.Env, command.Stderr = f.store.root, append(os.Environ(), childJob+"="+job, "GORACE=atexit_sleep_ms=0"), os.Stderr
	return command
}

func runChild(job string) {
	var err error
	if job == "race" {
		err = race(os.Args[1])
	} else {
		step, _ := strconv.ParseInt(os.Args[1], 10, 64)
		_, err = scenarios[job].run.in(store{".", &faultyDisk{at: step, fault: func() error {
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
			select {}
		}}})
	}
	if err != nil {
		log.New(os.Stderr, "", 0).Fatal(err)
	}
}

func TestKillAtEveryStep(t *testing.T) {
	for name, scenario := range scenarios {
		t.Run(name, func(t *testing.T) {
			before, after, steps := scenario.outcomes(t)
			var outcomes strings.Builder
			for step := range steps {
				f := scenario.start(t)
				f.expectError(f.child(name, fmt.Sprint(step+1)).Run(), "signal: killed")
				outcomes.WriteString(strconv.Itoa(f.expectOneOf(before, after)))
			}
			// There is one moment before which nothing has happened, and after which all has.
			if got := outcomes.String(); !strings.Contains(got, "01") || strings.Contains(got, "10") {
				t.Errorf("the outcomes by step are %s", got)
			}
			t.Logf("killed at each of %d steps", steps)
		})
	}
}

func TestFullDiskAtEveryStep(t *testing.T) {
	for name, scenario := range scenarios {
		t.Run(name, func(t *testing.T) {
			before, after, steps := scenario.outcomes(t)
			for step := range steps {
				f := scenario.start(t)
				_, err := scenario.run.in(store{f.store.root, fullAt(step + 1)})
				f.expectError(err, "no space left on device")
				if strings.Contains(err.Error(), "nothing was changed") {
					f.expectEqual(before, f.everything())
				}
				f.expectOneOf(before, after)
			}
		})
	}
}

// eachInterruption stops the update at every step after its commit became certain.
func eachInterruption(t *testing.T, check func(fixture)) {
	t.Helper()
	update := scenarios["update"]
	_, _, steps := update.outcomes(t)
	for step := range steps {
		f := update.start(t)
		_, _ = update.run.in(store{f.store.root, fullAt(step + 1)})
		if exists(f.store.path(commitDir)) {
			check(f)
		}
	}
}

func TestReadFinishesAnInterruptedCommit(t *testing.T) {
	_, after, _ := scenarios["update"].outcomes(t)
	eachInterruption(t, func(f fixture) {
		f.expectEqual("two", f.snapshot().State.Secret)
		f.expectEqual(after, f.everything())
	})
}

// recoverHaltingly has the recovery itself fail at each of its steps in turn.
func (f fixture) recoverHaltingly() {
	for step := int64(1); step < 100; step++ {
		if dir, err := open[testState](context.Background(), store{f.store.root, fullAt(step)}, "create"); err == nil {
			dir.Close()
			return
		}
	}
	f.t.Fatalf("the recovery never ended")
}

func TestEditBeforeRecoveryIsKeptAndStillFollows(t *testing.T) {
	eachInterruption(t, func(f fixture) {
		f.edit("worker.ign", "[]", `[{"path":"/mine"}]`)
		edited := f.read("worker.ign")
		f.recoverHaltingly()
		f.expectEqual(edited, f.read("worker.ign"))
		f.run(reshuffled())
		f.expectEqual(pointer("two", `{"path":"/mine"}`), f.read("worker.ign"))
	})
}

func TestEditBeforeRecoveryLosesNoMovingEdit(t *testing.T) {
	displaced := 0
	eachInterruption(t, func(f fixture) {
		edited := f.read(pathB) + "# after the kill\n"
		f.write(pathB, edited)
		f.recoverHaltingly()
		f.expectEqual(edited, f.read(pathB))
		if !strings.Contains(edited, "q: edit") {
			displaced++
			f.expectEqual(objectA("two", "edit"), f.read(pathB+unappliedSuffix))
			f.refuse(reshuffled(), "b.yaml.unapplied: holds edits", "ConfigMap b is also at")
		}
	})
	if displaced == 0 {
		t.Error("no interruption came before the move")
	}
}

// crossDevice refuses renames out of stateDir, as when the target is a mount.
type crossDevice struct{ unsynced }

func (d crossDevice) rename(from, to string) error {
	if strings.Contains(from, commitDir) && !strings.Contains(to, stateDir) {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: syscall.EXDEV}
	}
	return d.unsynced.rename(from, to)
}

func TestDirectoriesOnAnotherFileSystem(t *testing.T) {
	update := scenarios["update"]
	_, after, _ := update.outcomes(t)
	f := update.start(t)
	f.store.disk = crossDevice{}
	f.run(update.run)
	f.expectEqual(after, f.everything())
	f.expectEqual(privateMode, f.mode(passwordPath))
}

const racers, racesEach = 4, 10

// race makes a secret if there is none, counts its run, and writes both into files.
func race(secret string) error {
	for done := 0; done < racesEach; {
		dir, err := open[testState](context.Background(), store{".", unsynced{}}, "create")
		if _, busy := errors.AsType[*BusyError](err); busy {
			continue
		}
		if err != nil {
			return err
		}
		state := dir.State
		if !dir.HasState() {
			state.Secret = secret
		}
		state.Phase++
		plan, _, err := cluster(fmt.Sprint(state.Secret, state.Phase)).plan(&dir.Snapshot)
		if err == nil {
			err = dir.Commit(plan, state)
		}
		dir.Close()
		if err != nil {
			return err
		}
		done++
	}
	return nil
}

func TestRacingProcessesNeverMix(t *testing.T) {
	f := newFixture(t)
	var group errgroup.Group
	for i := range racers {
		group.Go(f.child("race", fmt.Sprintf("racer%d-", i)).Run)
	}
	done := make(chan error, 1)
	go func() { done <- group.Wait() }()
	for len(done) == 0 {
		if s := f.snapshot(); s.HasState() {
			f.expectEqual(fmt.Sprint(s.State.Secret, s.State.Phase), string(s.stored.bases[passwordPath]))
		}
	}
	f.check(<-done)
	state := f.snapshot().State
	f.expectEqual(racers*racesEach, state.Phase)
	f.expectEqual(treeOf(cluster(fmt.Sprint(state.Secret, state.Phase)).files), f.visible())
}
