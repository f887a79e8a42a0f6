package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"slipway/internal/gather"
	"slipway/internal/gather/remote"
	"slipway/internal/install"
)

func (a *app) gather() *cobra.Command {
	const example = "  slipway gather bootstrap --dir demo\n" +
		"  slipway gather bootstrap --dir demo --bootstrap 192.0.2.9 --master 192.0.2.10,192.0.2.11,192.0.2.12 --key ~/.ssh/demo"
	cmd := &cobra.Command{
		Use:   "bootstrap",
		Short: "Collect the logs of a failed bootstrap into a bundle, and name the cause",
		Long: "Collect logs from the bootstrap machine, the masters and the API, with secrets taken out.\n" +
			"Local, AWS and Azure clusters need no addresses. Masters are reached through the bootstrap machine, or else directly.",
		Example: example,
	}
	opts, flags := install.GatherOptions{Timeout: install.GatherTimeout}, cmd.Flags()
	bootstrap := flags.StringArray("bootstrap", nil, "the bootstrap machine's `address`: a name or an IP address, with or without a port")
	masters := flags.StringArray("master", nil, "a master's `address`; repeat it, or give a list")
	flags.StringArrayVar(&opts.Keys, "key", nil, "a private SSH key `file` to try before the generated key, the agent's and those in ~/.ssh; repeat it for more")
	flags.BoolVar(&opts.SkipAnalysis, "skipAnalysis", false, "only write the bundle")
	timeoutFlag(cmd, &opts.Timeout, "how long to gather for; one source gets a fifth of it")
	return group("gather", "Collect what is needed to find out why an installation failed", example,
		reportingDespiteErrors(cmd, func(ctx context.Context, rest []string) (_ gather.Result, err error) {
			if opts.Bootstrap, opts.Masters, err = parseHosts(*bootstrap, *masters, rest); err != nil {
				return gather.Result{}, err
			}
			opts.Dir = a.directory()
			return install.Gather(ctx, opts)
		}))
}

// parseHosts takes the arguments for more masters, since a list with spaces falls apart unless it is quoted.
func parseHosts(bootstrap, masters, rest []string) (remote.Address, []remote.Address, error) {
	if len(rest) > 0 && len(masters) == 0 {
		return remote.Address{}, nil, fmt.Errorf("%q needs --bootstrap or --master before it", rest[0])
	}
	bootstraps, err := remote.ParseAddresses(bootstrap...)
	if err != nil {
		return remote.Address{}, nil, fmt.Errorf("--bootstrap: %w", err)
	} else if len(bootstraps) > 1 {
		return remote.Address{}, nil, errors.New("--bootstrap takes one address; give the masters' with --master")
	}
	addresses, err := remote.ParseAddresses(slices.Concat(masters, rest)...)
	if err != nil {
		return remote.Address{}, nil, fmt.Errorf("--master: %w", err)
	}
	return cmp.Or(bootstraps...), addresses, nil
}
