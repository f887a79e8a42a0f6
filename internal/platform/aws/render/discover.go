package render

import (
	"context"
	"encoding/json"
	"slices"

	"golang.org/x/sync/errgroup"

	"slipway/internal/diag"
	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/cloud"
)

// Discover asks AWS whatever the stored facts do not answer.
func (Renderer) Discover(ctx context.Context, cluster platform.Cluster) (json.RawMessage, error) {
	known, err := cloud.FactsOf[facts](cluster)
	if err != nil {
		return nil, err
	}
	if region := cluster.Config.Platform.AWS.Region; known.Region != region {
		known = facts{Region: region, Key: known.Key}
	}
	known.Key = currentKey(ctx, cluster, known.Key)

	// The boot images may have to come from a registry, so the two are asked side by side.
	var inAccount, inImages diag.List
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		inAccount, err = known.ask(ctx, cluster)
		return account.Explain(err)
	})
	group.Go(func() (err error) {
		inImages, err = known.findImage(ctx, cluster)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if err := slices.Concat(inAccount, inImages).Err(); err != nil {
		return nil, err
	}
	if _, err := networkOf(cluster, known); err != nil {
		return nil, err
	}
	return json.Marshal(known)
}

func (f *facts) ask(ctx context.Context, cluster platform.Cluster) (diag.List, error) {
	config := cluster.Config
	lacksKey := config.CredentialsMode != installconfig.CredentialsManual && f.Key == accessKey{}
	if !f.pose(config) && !lacksKey {
		return nil, nil
	}
	if cluster.Offline {
		return nil, platform.ErrOffline
	}
	aws, err := account.Open(ctx, f.Region, endpointsOf(config.Platform.AWS))
	if err != nil {
		return nil, err
	}
	var findings diag.List
	if lacksKey {
		f.Key, findings = lastingKey(config, aws.Credentials)
		f.pose(config)
	}
	seen, err := takeSurvey(ctx, aws, config, f)
	if err != nil {
		return nil, err
	}
	return append(findings, f.settle(config, seen)...), nil
}
