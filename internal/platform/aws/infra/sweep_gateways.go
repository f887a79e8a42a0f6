package infra

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/cloud"
)

// gatewaySurveyors find each way into or out of the VPC.
func (s *survey) gatewaySurveyors() []surveyor {
	return []surveyor{
		sweepOf(s, KindInternetGateway, s.internetGateways, s.deleteInternetGateway, "attachment.vpc-id"),
		sweepOf(s, KindNATGateway, s.unfailedNATGateways, s.deleteNATGateway, "vpc-id"),
		sweepOf(s, KindEndpoint, s.endpoints, s.deleteEndpoint, "vpc-id"),
		s.seldom("ec2:vpc-endpoint-service", sweepOf(s, kindEndpointService, s.endpointServices, s.deleteEndpointService)),
		s.seldom("ec2:vpc-peering-connection", sweepOf(s, kindPeering, s.peerings, func(ctx context.Context, peering item[types.VpcPeeringConnection]) error {
			return errOf(s.EC2.DeleteVpcPeeringConnection(ctx, &ec2.DeleteVpcPeeringConnectionInput{VpcPeeringConnectionId: &peering.id}))
		}, "requester-vpc-info.vpc-id", "accepter-vpc-info.vpc-id")),
		s.seldom("ec2:carrier-gateway", sweepOf(s, kindCarrierGateway, s.carrierGateways, func(ctx context.Context, gateway item[types.CarrierGateway]) error {
			return errOf(s.EC2.DeleteCarrierGateway(ctx, &ec2.DeleteCarrierGatewayInput{CarrierGatewayId: &gateway.id}))
		}, "vpc-id")),
		s.seldom("ec2:egress-only-internet-gateway", s.egressGateways),
	}
}

func (s *site) deleteInternetGateway(ctx context.Context, gateway item[types.InternetGateway]) error {
	if !s.owns(gateway.tags) {
		if err := s.adopt(ctx, gateway.id); err != nil {
			return err
		}
	}
	if gateway.vpc != "" {
		_, err := s.EC2.DetachInternetGateway(ctx, &ec2.DetachInternetGatewayInput{InternetGatewayId: &gateway.id, VpcId: &gateway.vpc})
		if unlessGone(err) != nil && !account.Is(err, "Gateway.NotAttached") {
			return err
		}
	}
	return errOf(s.EC2.DeleteInternetGateway(ctx, &ec2.DeleteInternetGatewayInput{InternetGatewayId: &gateway.id}))
}

// unfailedNATGateways leaves out those that failed, which hold nothing and which AWS removes by itself.
func (s *site) unfailedNATGateways(ctx context.Context, q query) ([]item[types.NatGateway], error) {
	all, err := s.natGateways(ctx, q)
	return where(all, func(nat item[types.NatGateway]) bool { return nat.is.State != types.NatGatewayStateFailed }), err
}

func (s *site) deleteNATGateway(ctx context.Context, nat item[types.NatGateway]) error {
	if nat.is.State != types.NatGatewayStateDeleting {
		if _, err := s.EC2.DeleteNatGateway(ctx, &ec2.DeleteNatGatewayInput{NatGatewayId: &nat.id}); err != nil {
			return err
		}
	}
	return untilGone(ctx, s.unfailedNATGateways, "nat-gateway-id", nat.id)
}

// refusalIn reads the reply of a call that succeeds even when it could not do its work.
func refusalIn(items []types.UnsuccessfulItem) error {
	for _, item := range items {
		if item.Error != nil {
			return unlessGone(account.Refusal(item.Error.Code, item.Error.Message))
		}
	}
	return nil
}

func (s *site) deleteEndpoint(ctx context.Context, endpoint item[types.VpcEndpoint]) error {
	if !oneOf(endpoint.is.State, "deleting") {
		reply, err := s.EC2.DeleteVpcEndpoints(ctx, &ec2.DeleteVpcEndpointsInput{VpcEndpointIds: []string{endpoint.id}})
		if err == nil {
			err = refusalIn(reply.Unsuccessful)
		}
		if err != nil {
			return err
		}
	}
	return untilGone(ctx, s.endpoints, "vpc-endpoint-id", endpoint.id)
}

func (s *site) endpointServices(ctx context.Context, q query) ([]item[types.ServiceConfiguration], error) {
	all, err := account.All(ctx, s.EC2.DescribeVpcEndpointServiceConfigurations, ec2.DescribeVpcEndpointServiceConfigurationsInput{Filters: q},
		func(page *ec2.DescribeVpcEndpointServiceConfigurationsOutput) []types.ServiceConfiguration {
			return page.ServiceConfigurations
		})
	return itemsOf(all, func(v types.ServiceConfiguration) (id, vpc *string, tags []types.Tag) {
		return unless(oneOf(v.ServiceState, "deleted"), v.ServiceId), nil, v.Tags
	}), err
}

// deleteEndpointService first turns away the endpoints that are connected to it. They are others', and stay.
func (s *site) deleteEndpointService(ctx context.Context, service item[types.ServiceConfiguration]) error {
	err := eachListed(ctx, s.EC2.DescribeVpcEndpointConnections, ec2.DescribeVpcEndpointConnectionsInput{Filters: filter("service-id", service.id)},
		func(page *ec2.DescribeVpcEndpointConnectionsOutput) []types.VpcEndpointConnection {
			return page.VpcEndpointConnections
		},
		func(connection types.VpcEndpointConnection) error {
			if !oneOf(connection.VpcEndpointState, "available", "pendingacceptance") {
				return nil
			}
			return errOf(s.EC2.RejectVpcEndpointConnections(ctx, &ec2.RejectVpcEndpointConnectionsInput{ServiceId: &service.id, VpcEndpointIds: []string{*connection.VpcEndpointId}}))
		})
	if err != nil {
		return err
	}
	reply, err := s.EC2.DeleteVpcEndpointServiceConfigurations(ctx, &ec2.DeleteVpcEndpointServiceConfigurationsInput{ServiceIds: []string{service.id}})
	if err != nil {
		return err
	}
	return refusalIn(reply.Unsuccessful)
}

// peerings places each in the cluster's own VPC, if that is one of its two ends.
func (s *survey) peerings(ctx context.Context, q query) ([]item[types.VpcPeeringConnection], error) {
	all, err := account.All(ctx, s.EC2.DescribeVpcPeeringConnections, ec2.DescribeVpcPeeringConnectionsInput{Filters: q},
		func(page *ec2.DescribeVpcPeeringConnectionsOutput) []types.VpcPeeringConnection {
			return page.VpcPeeringConnections
		})
	return itemsOf(all, func(v types.VpcPeeringConnection) (id, vpc *string, tags []types.Tag) {
		for _, end := range []*types.VpcPeeringConnectionVpcInfo{v.RequesterVpcInfo, v.AccepterVpcInfo} {
			if end != nil && s.ownsVPC(aws.ToString(end.VpcId)) {
				vpc = end.VpcId
			}
		}
		return unless(oneOf(v.Status.Code, "deleting", "deleted", "rejected", "failed", "expired"), v.VpcPeeringConnectionId), vpc, v.Tags
	}), err
}

func (s *site) carrierGateways(ctx context.Context, q query) ([]item[types.CarrierGateway], error) {
	all, err := account.All(ctx, s.EC2.DescribeCarrierGateways, ec2.DescribeCarrierGatewaysInput{Filters: q},
		func(page *ec2.DescribeCarrierGatewaysOutput) []types.CarrierGateway { return page.CarrierGateways })
	return itemsOf(all, func(v types.CarrierGateway) (id, vpc *string, tags []types.Tag) {
		return unless(oneOf(v.State, "deleted"), v.CarrierGatewayId), v.VpcId, v.Tags
	}), err
}

// egressGateways lists the region's few, since no filter finds those of a VPC.
func (s *survey) egressGateways(ctx context.Context) ([]cloud.Leftover, error) {
	all, err := account.All(ctx, s.EC2.DescribeEgressOnlyInternetGateways, ec2.DescribeEgressOnlyInternetGatewaysInput{},
		func(page *ec2.DescribeEgressOnlyInternetGatewaysOutput) []types.EgressOnlyInternetGateway {
			return page.EgressOnlyInternetGateways
		})
	gateways := itemsOf(all, func(v types.EgressOnlyInternetGateway) (id, vpc *string, tags []types.Tag) {
		for _, attachment := range v.Attachments {
			vpc = attachment.VpcId
		}
		return v.EgressOnlyInternetGatewayId, vpc, v.Tags
	})
	return claimed(s, kindEgressGateway, gateways, func(ctx context.Context, gateway item[types.EgressOnlyInternetGateway]) error {
		return errOf(s.EC2.DeleteEgressOnlyInternetGateway(ctx, &ec2.DeleteEgressOnlyInternetGatewayInput{EgressOnlyInternetGatewayId: &gateway.id}))
	}), err
}
