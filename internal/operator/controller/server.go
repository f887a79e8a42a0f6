package controller

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"net"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway/internal/machineconfig"
	"slipway/internal/manifests"
	"slipway/internal/operator/configserver"
	"slipway/internal/platform/local/seed"
	"slipway/internal/wait"
)

// server is the config server for nodes that join after bootstrap. It reads
// past the cache, so that a master which is not the leader needs none.
type server struct {
	cluster
	address string
}

func (server) NeedLeaderElection() bool { return false }

func (s server) Start(ctx context.Context) error {
	handedOver := func(ctx context.Context) error {
		return s.live.Get(ctx, client.ObjectKey{Namespace: seed.Namespace, Name: seed.PlanName}, &corev1.ConfigMap{})
	}
	if err := wait.For(ctx, wait.Patiently("the bootstrap node to hand over", handedOver)); err != nil {
		return err
	}
	pair, err := s.secret(ctx, manifests.ConfigServerSecret)
	if err != nil {
		return err
	}
	certificate, errPair := tls.X509KeyPair(pair[corev1.TLSCertKey], pair[corev1.TLSPrivateKeyKey])
	listener, errListen := net.Listen("tcp", s.address)
	if err := errors.Join(errPair, errListen); err != nil {
		return err
	}
	return configserver.Serve(ctx, listener, certificate, s.pools)
}

func (s server) secret(ctx context.Context, name string) (map[string][]byte, error) {
	var secret corev1.Secret
	err := s.live.Get(ctx, client.ObjectKey{Namespace: seed.Namespace, Name: name}, &secret)
	return secret.Data, err
}

func (s server) pools(ctx context.Context) (configserver.Pools, error) {
	var secrets map[string]seed.Pool
	data, err := s.secret(ctx, seed.PoolsName)
	if err := cmp.Or(err, json.Unmarshal(data[seed.Key], &secrets)); err != nil {
		return nil, err
	}
	pools := configserver.Pools{}
	for name, secret := range secrets {
		var pool mcfgv1.MachineConfigPool
		var object mcfgv1.MachineConfig
		if err := s.live.Get(ctx, client.ObjectKey{Name: name}, &pool); err != nil {
			return nil, err
		}
		// A new node has nothing to roll back to, so it gets the target only once another node has proved it.
		proved := pool.Status.Configuration.Name
		if pool.Status.UpdatedMachineCount > 0 && pool.Status.ObservedGeneration == pool.Generation {
			proved = pool.Spec.Configuration.Name
		}
		if err := s.live.Get(ctx, client.ObjectKey{Name: proved}, &object); err != nil {
			return nil, err
		}
		config, findings := machineconfig.FromObject(&object)
		if err := findings.Err(); err != nil {
			return nil, err
		}
		pools[name] = configserver.Pool{Token: secret.Token, Credentials: secret.Credentials, Config: config}
	}
	return pools, nil
}
