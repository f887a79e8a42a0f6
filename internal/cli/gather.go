package cli

import (
	"cmp"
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
	var opts install.GatherOptions
	flags, show := cmd.Flags(), outputFlag(cmd)
	bootstrap := flags.StringArray("bootstrap", nil, "the bootstrap machine's `address`: a name or an IP address, with or without a port")
	masters := flags.StringArray("master", nil, "a master's `address`; repeat it, or give a list")
	flags.StringArrayVar(&opts.Keys, "key", nil, "a private SSH key `file` to try before the generated key, the agent's and those in ~/.ssh; repeat it for more")
	flags.BoolVar(&opts.SkipAnalysis, "skipAnalysis", false, "only write the bundle")
	flags.DurationVar(&opts.Timeout, "timeout", install.GatherTimeout, "how long to gather for; one source gets a fifth of it")
	cmd.RunE = func(cmd *cobra.Command, rest []string) (err error) {
		if opts.Timeout <= 0 {
			return errors.New("--timeout must be more than zero")
		}
		if opts.Bootstrap, opts.Masters, err = parseHosts(*bootstrap, *masters, rest); err != nil {
			return err
		}
		opts.Dir = a.directory()
		result, err := install.Gather(cmd.Context(), opts)
		if result.Bundle == "" {
			return err
		}
		return errors.Join(err, show(gathered(result)))
	}
	return group("gather", "Collect what is needed to find out why an installation failed", example, cmd)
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

// gathered is shown as the bundle's path, for scripts.
type gathered gather.Result

func (g gathered) String() string { return g.Bundle }
