package workdir

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"testing"
	"time"
)

func TestReadingAndFailingLeaveNoTrace(t *testing.T) {
	f := newFixture(t)
	f.expectEqual(false, f.snapshot().HasState())
	f.expectEqual(false, exists(f.store.path(stateDir)))
	f.open().Close()
	f.expectEqual(false, exists(f.store.path(stateDir)))
}

func TestMissingDirectory(t *testing.T) {
	f := newFixture(t)
	_, err := Open[testState](t.Context(), f.store.path("typo"), "create")
	f.expectError(err, "typo does not exist")
	_, err = Read[testState](t.Context(), f.store.path("typo"))
	f.expectError(err, "typo does not exist")
}

func TestForeign(t *testing.T) {
	f := newFixture(t)
	f.expectEqual(false, Foreign(f.store.root))
	f.write(".openshift_install_state.json", "{}")
	f.expectEqual(true, Foreign(f.store.root))
}

func TestLockNamesItsHolderAndAdmitsReaders(t *testing.T) {
	f := newFixture(t)
	f.run(cluster("one"))
	dir := f.open()
	f.check(dir.Save(testState{Secret: "one", Phase: 1}))
	f.expectEqual(testState{Secret: "one", Phase: 1}, f.snapshot().State)
	f.expectEqual(true, f.hasBase(pathA))

	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Open[testState](impatient, f.store.root, "destroy cluster")
	f.expectError(err, fmt.Sprintf("is in use by process %d (create cluster)", os.Getpid()))
	if _, busy := errors.AsType[*BusyError](err); !busy {
		t.Errorf("%v is not a BusyError", err)
	}

	time.AfterFunc(3*lockPoll, dir.Close)
	f.open().Close()
}

func TestDamagedStateIsRefusedUntouched(t *testing.T) {
	basesFile := func(f fixture) string { return stateDir + "/" + f.store.basesFiles()[0] }
	for name, test := range map[string]struct {
		damage func(fixture)
		want   string
	}{
		"empty":         {func(f fixture) { f.write(stateFile, "") }, "state.json is damaged"},
		"cut short":     {func(f fixture) { f.write(stateFile, f.read(stateFile)[:90]) }, "state.json is damaged"},
		"no version":    {func(f fixture) { f.write(stateFile, "{}") }, "state.json is damaged"},
		"wrong type":    {func(f fixture) { f.edit(stateFile, `"one"`, "1") }, "holds a value of the wrong type"},
		"missing":       {func(f fixture) { f.remove(stateFile) }, "state.json is missing"},
		"bases changed": {func(f fixture) { f.edit(basesFile(f), "p: one", "p: two") }, ".tar is damaged"},
		"bases missing": {func(f fixture) { f.remove(basesFile(f)) }, ".tar is missing"},
		"newer":         {func(f fixture) { f.write(stateFile, `{"bases":[],"version":2}`) }, "format version 2"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.run(cluster("one"))
			test.damage(f)
			f.refuse(cluster("two"), test.want)
			_, err := Read[testState](t.Context(), f.store.root)
			f.expectError(err, test.want)
		})
	}
}

func TestNothingToDoTouchesNothing(t *testing.T) {
	f := newFixture(t)
	f.run(cluster("one"))
	f.write(pathA, objectA("edit", "old"))
	f.write(pathMine, object("own", "p: own"))
	f.store.disk = &faultyDisk{at: 1, fault: func() error { return errors.New("the disk was touched") }}
	f.run(cluster("one"))
}

func TestChangeDuringARunIsNotOverwritten(t *testing.T) {
	for _, path := range []string{pathA, pathB, pathMine, "master.ign"} {
		f := newFixture(t)
		f.run(cluster("one"))
		dir := f.open()
		next := cluster("two")
		next.files[1] = file(pathMine, object("new", "p: new"))
		plan, _, err := next.plan(&dir.Snapshot)
		f.check(err)
		f.write(path, "just saved")
		before := f.everything()
		f.expectError(dir.Commit(plan, next.state), path+" was changed while this command ran")
		f.expectEqual(before, f.everything())
		dir.Close()
	}
}

func TestSpentPlanIsRefused(t *testing.T) {
	f := newFixture(t)
	dir := f.open()
	defer dir.Close()
	plan, _, err := cluster("one").plan(&dir.Snapshot)
	f.check(err)
	f.check(dir.Commit(plan, testState{}))
	f.expectError(dir.Commit(plan, testState{}), "meanwhile")
}

func TestLockBelongsToTheDirectorysOwner(t *testing.T) {
	f := newFixture(t)
	if err := os.Chown(f.store.root, 1234, 1234); err != nil {
		t.Skip("only root can give a directory away:", err)
	}
	defer f.open().Close()
	info, err := os.Stat(f.store.path(lockFile))
	f.check(err)
	f.expectEqual(uint32(1234), info.Sys().(*syscall.Stat_t).Uid)
}
