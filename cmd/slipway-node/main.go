//go:build linux

// Slipway-node is the part of Slipway that runs a local cluster: on the host
// as its hub, and inside its nodes. Slipway starts it; people need not.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"go.etcd.io/etcd/server/v3/etcdmain"

	"slipway/internal/operator/bootkube"
	"slipway/internal/operator/controller"
	"slipway/internal/operator/daemon"
	"slipway/internal/platform/local/hub"
	"slipway/internal/platform/local/hubd"
	"slipway/internal/platform/local/nodeinit"
	"slipway/internal/wait"
)

const usage = `slipway-node is started by slipway, as one of:
  hub DIRECTORY ADDRESS        run a cluster's network and nodes, on the host
  init BOOT_ID                 provision a node and start systemd
  bootkube                     bootstrap the cluster
  daemon                       keep this node on its MachineConfig
  operator KUBECONFIG ADDRESS  run the machine config controllers and server
  etcd [FLAG...]               run etcd
  await KUBECONFIG PATH        return once a path of the API can be read`

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) == 0 {
		return errors.New(usage)
	}
	switch command, args := args[0], args[1:]; {
	case command == "hub" && len(args) == 2:
		return untilSignal(func(ctx context.Context) error { return hubd.Run(ctx, hub.Dir(args[0]), args[1]) })
	case command == "init" && len(args) == 1:
		return nodeinit.Run(args[0])
	case command == "bootkube" && len(args) == 0:
		return bootkube.Run(context.Background())
	case command == "daemon" && len(args) == 0:
		return untilSignal(daemon.Run)
	case command == "operator" && len(args) == 2:
		return untilSignal(func(ctx context.Context) error { return controller.Run(ctx, args[0], args[1]) })
	case command == "etcd":
		etcdmain.Main(append([]string{command}, args...))
		return nil
	case command == "await" && len(args) == 2:
		return wait.ForPath(context.Background(), args[0], args[1])
	default:
		return errors.New(usage)
	}
}

func untilSignal(run func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT)
	defer stop()
	if err := run(ctx); ctx.Err() == nil {
		return err
	}
	return nil
}
