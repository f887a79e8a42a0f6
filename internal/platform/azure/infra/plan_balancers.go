package infra

import (
	"cmp"
	"fmt"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"

	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/capi"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

// balancer is the body of a load balancer, whose parts refer to each other by ID.
type balancer struct {
	name, id string
	armnetwork.LoadBalancerPropertiesFormat
}

// service is a port that a load balancer passes on to the machines that answer a probe over HTTPS.
type service struct {
	rule, probe, path                  string
	port, idleMinutes, interval, tries int32
}

func (b *blueprint) newBalancer(name string) *balancer {
	return &balancer{name: name, id: b.group.Resource(layout.LoadBalancers, name)}
}

func (l *balancer) part(collection, name string) *armnetwork.SubResource {
	return &armnetwork.SubResource{ID: new(l.id + "/" + collection + "/" + name)}
}

// pair adds a frontend with its pool. The Machine API takes the two lists to run in step.
func (l *balancer) pair(frontend string, address armnetwork.FrontendIPConfigurationPropertiesFormat, pool string) (front, back *armnetwork.SubResource) {
	l.FrontendIPConfigurations = append(l.FrontendIPConfigurations, &armnetwork.FrontendIPConfiguration{Name: &frontend, Properties: &address})
	l.BackendAddressPools = append(l.BackendAddressPools, &armnetwork.BackendAddressPool{Name: &pool})
	return l.part("frontendIPConfigurations", frontend), l.part("backendAddressPools", pool)
}

func (l *balancer) serve(front, back *armnetwork.SubResource, s service) {
	l.Probes = append(l.Probes, &armnetwork.Probe{Name: &s.probe, Properties: &armnetwork.ProbePropertiesFormat{
		Protocol: new(armnetwork.ProbeProtocolHTTPS), Port: &s.port, RequestPath: &s.path, IntervalInSeconds: &s.interval, NumberOfProbes: &s.tries,
	}})
	l.LoadBalancingRules = append(l.LoadBalancingRules, &armnetwork.LoadBalancingRule{Name: &s.rule, Properties: &armnetwork.LoadBalancingRulePropertiesFormat{
		Protocol: new(armnetwork.TransportProtocolTCP), FrontendPort: &s.port, BackendPort: &s.port, IdleTimeoutInMinutes: &s.idleMinutes,
		FrontendIPConfiguration: front, BackendAddressPool: back, Probe: l.part("probes", s.probe),
	}})
}

func (b *blueprint) internalBalancer() *balancer {
	spec := b.Network.APIServerLB
	l := b.newBalancer(spec.Name)
	front, back := l.pair(spec.FrontendIPs[0].Name, armnetwork.FrontendIPConfigurationPropertiesFormat{
		Subnet:           b.subnet(b.Network.Subnet(capi.ControlPlane).Name),
		PrivateIPAddress: new(b.internalAddress()), PrivateIPAllocationMethod: new(armnetwork.IPAllocationMethodStatic),
	}, cmp.Or(spec.BackendPool.Name, b.names.InternalPool))
	l.serve(front, back, service{rule: layout.InternalAPIRule, probe: layout.InternalAPIProbe, path: "/readyz", port: layout.APIPort, idleMinutes: 4, interval: 15, tries: 4})
	l.serve(front, back, service{rule: layout.ConfigServerRule, probe: layout.ConfigServerProbe, path: "/healthz", port: layout.ConfigServerPort, idleMinutes: 30, interval: 5, tries: 2})
	return l
}

func (b *blueprint) internalAddress() string { return b.Network.APIServerLB.FrontendIPs[0].PrivateIP }

// publicBalancer has no frontend where the API is private and the user's routes lead out.
func (b *blueprint) publicBalancer() *balancer {
	outbound := b.Network.OutboundLB
	l := b.newBalancer(cmp.Or(account.Value(outbound).Name, b.names.PublicLB))
	at := func(address string) armnetwork.FrontendIPConfigurationPropertiesFormat {
		return armnetwork.FrontendIPConfigurationPropertiesFormat{PublicIPAddress: &armnetwork.PublicIPAddress{ID: new(b.group.Resource(layout.PublicAddresses, address))}}
	}
	if outbound != nil {
		front, back := l.pair(b.names.OutboundFrontend, at(b.names.OutboundAddress), cmp.Or(outbound.BackendPool.Name, b.names.OutboundPool))
		l.OutboundRules = []*armnetwork.OutboundRule{{Name: new(layout.OutboundRule), Properties: &armnetwork.OutboundRulePropertiesFormat{
			Protocol: new(armnetwork.LoadBalancerOutboundRuleProtocolAll), IdleTimeoutInMinutes: new(cmp.Or(outbound.IdleTimeoutInMinutes, 4)),
			FrontendIPConfigurations: []*armnetwork.SubResource{front}, BackendAddressPool: back,
		}}}
	}
	if !b.publicAPI {
		return l
	}
	front, back := l.pair(layout.APIFrontend, at(b.names.APIAddress), b.names.APIPool)
	l.serve(front, back, service{rule: layout.APIRule, probe: layout.APIProbe, path: "/readyz", port: layout.APIPort, idleMinutes: 30, interval: 5, tries: 2})
	if b.publicSSH() {
		l.InboundNatRules = []*armnetwork.InboundNatRule{{Name: &b.names.SSHRule, Properties: &armnetwork.InboundNatRulePropertiesFormat{
			Protocol: new(armnetwork.TransportProtocolTCP), FrontendIPConfiguration: front,
			FrontendPort: new(int32(layout.SSHPort)), BackendPort: new(int32(layout.SSHPort)),
		}}}
	}
	return l
}

// loadBalancers returns their steps, and that of the API's public address if it has one.
func (b *builder) loadBalancers(network *cloud.Step) (balancers []*cloud.Step, api *cloud.Made[armnetwork.PublicIPAddress]) {
	balancers = append(balancers, b.loadBalancer(b.internalBalancer(), network))
	var addresses []*cloud.Step
	if b.Network.OutboundLB != nil {
		addresses = append(addresses, b.publicAddress(b.names.OutboundAddress, nil).Step)
	}
	if b.publicAPI {
		api = b.publicAddress(b.names.APIAddress, &armnetwork.PublicIPAddressDNSSettings{DomainNameLabel: &b.names.InfraID})
		addresses = append(addresses, api.Step)
	}
	if len(addresses) > 0 {
		balancers = append(balancers, b.loadBalancer(b.publicBalancer(), addresses...))
	}
	return balancers, api
}

func (b *builder) loadBalancer(l *balancer, needs ...*cloud.Step) *cloud.Step {
	client := account.Client(b.azure, armnetwork.NewLoadBalancersClient)
	return ensure(b, resource[armnetwork.LoadBalancer]{
		kind: kindBalancer, name: l.name, after: needs,
		endpoint: topLevel(b.group.Name, l.name, client.Get, client.BeginCreateOrUpdate),
		want: armnetwork.LoadBalancer{
			Location: &b.Location, Tags: b.tags(nil), Properties: &l.LoadBalancerPropertiesFormat,
			SKU: &armnetwork.LoadBalancerSKU{Name: new(armnetwork.LoadBalancerSKUNameStandard)},
		},
		differs: func(have armnetwork.LoadBalancer) string {
			for _, frontend := range account.Value(have.Properties).FrontendIPConfigurations {
				address := account.Value(account.Value(frontend.Properties).PrivateIPAddress)
				if account.Value(frontend.Name) == b.Network.APIServerLB.FrontendIPs[0].Name && address != b.internalAddress() {
					return fmt.Sprintf("it has the address %s, but the %s says %s", address, capi.ClusterKind, b.internalAddress())
				}
			}
			return ""
		},
	}).Step
}
